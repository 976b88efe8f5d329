import type { Concern, Effect, Finding } from '../effects/effect.ts';
import type { Places } from '../effects/places.ts';
import { UNKNOWNS, type Unknown } from '../effects/unknown.ts';
import type { Route } from '../record/record.ts';
import { CONCERNS, concernOf } from './concerns.ts';

export interface Judgement {
  readonly effects: readonly Effect[];
  readonly route: Route;
  readonly reasons: readonly string[];
}

/** Asks when an effect is notable or an unknown is blocking, and says why. */
export function judge(findings: readonly Finding[], unknowns: readonly Unknown[], places: Places): Judgement {
  const concerns = findings.map((finding) => concernOf(finding, places));
  const reachesOut = findings.some((finding, index) => finding.op === 'connect' && concerns[index]);
  const effects = findings.map((finding, index): Effect => {
    const concern = concerns[index] ?? (reachesOut && finding.op === 'read' ? 'secret' : undefined);
    return {
      ...finding,
      hidden: finding.view === 'metadata',
      notable: concern !== undefined,
      ...(concern && { concern }),
    };
  });
  const raised = new Set(effects.map(({ concern }) => concern));
  const reasons = [
    ...(Object.keys(CONCERNS) as Concern[])
      .filter((concern) => raised.has(concern))
      .map((concern) => CONCERNS[concern]),
    ...new Set(unknowns.filter(({ blocking }) => blocking).map(({ code }) => UNKNOWNS[code].summary)),
  ];
  return { effects, route: reasons.length > 0 ? 'ask' : 'pass', reasons };
}

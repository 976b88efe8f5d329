import { covers, touches } from '../effects/bounds.ts';
import type { Cover, Effect } from '../effects/effect.ts';
import { isWithin, type Places } from '../effects/places.ts';
import { grantCovers } from './grants.ts';
import type { Rule } from './policy.ts';
import type { Grant, Held } from './standing.ts';

/** An effect has one concern, its gravest. A rule against a lesser one must still catch it: a publish connects, too. */
function subjectsOf(effect: Effect, { workspace }: Places): (string | false | undefined)[] {
  const { op, target, concern, hidden, traits = [] } = effect;
  const lesser = concern !== undefined &&
    concern !== 'hidden' && [
      op === 'connect' && 'network',
      (op === 'run' || op === 'build') && 'container',
      (op === 'write' || op === 'delete') && !isWithin(target, workspace) && 'outside',
    ];
  return [op, concern, hidden && 'hidden', ...traits, ...(lesser || [])];
}

export function strictest(rules: readonly Rule[]): Rule | undefined {
  return rules.find(({ route }) => route === 'deny') ?? rules.find(({ route }) => route === 'ask');
}

export function objectionTo(effect: Effect, rules: readonly Rule[], places: Places): Rule | undefined {
  const subjects = subjectsOf(effect, places);
  const applies = ({ on, resources }: Rule): boolean =>
    on.some((name) => subjects.includes(name)) &&
    (resources?.some((resource) => touches(resource, effect, places)) ?? true);
  return strictest(rules.filter(applies));
}

export function coverOf(
  effect: Effect,
  rules: readonly Rule[],
  grants: Held<Grant>[],
  places: Places,
): Cover | undefined {
  const passes = (rule: Rule): boolean =>
    rule.route === 'pass' &&
    rule.on.some((name) => name === effect.concern) &&
    (rule.resources?.some((resource) => covers(resource, effect, places)) ?? true);
  const rule = rules.find(passes);
  if (rule) return { kind: 'rule', ids: [rule.file] };
  const grant = grants.find((candidate) => grantCovers(candidate, effect, places));
  return grant && { kind: 'grant', ids: [grant.id] };
}

export const ruleReason = ({ route, file, reason }: Rule): string =>
  `a rule in ${file} ${route === 'deny' ? 'denies it' : 'asks'}${reason ? ` (${reason})` : ''}`;

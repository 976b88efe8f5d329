import { scopeOf } from '../policy/standing.ts';
import type { ActionRecord } from '../record/record.ts';
import { clipEnd } from './columns.ts';
import { shortId } from './history.ts';
import { describeScope, grantCommand } from './standing.ts';
import { visible } from './visible.ts';
import { plural } from './words.ts';

/** The calls in one repository that were interrupted for the same cause. */
interface Interruption {
  count: number;
  /** The newest of them. */
  readonly id: string;
  readonly summary: string;
  readonly where: string | null;
  readonly reasons: readonly string[];
  /** The command that would quiet them, if a grant can. */
  readonly grant: string | null;
}

/** Counts records, newest first, without keeping them. */
export class Stats {
  readonly totals = { calls: 0, asked: 0, denied: 0, wouldAsk: 0, wouldDeny: 0, covered: 0 };
  readonly #causes = new Map<string, Interruption>();

  add(id: string, record: ActionRecord): void {
    const { route, observed, reasons, places, effects, invocation } = record;
    const would = observed ?? route;
    this.totals.calls++;
    if (would === 'pass') {
      if (effects.some(({ coveredBy }) => coveredBy)) this.totals.covered++;
      return;
    }
    if (observed) this.totals[would === 'ask' ? 'wouldAsk' : 'wouldDeny']++;
    else this.totals[would === 'ask' ? 'asked' : 'denied']++;
    const scope = scopeOf(places);
    const grant = grantCommand(record) ?? null;
    const key = JSON.stringify([scope, grant ?? reasons]);
    const where = scope && describeScope(scope, places.home);
    const cause = this.#causes.get(key) ?? { count: 0, id, summary: invocation.summary, where, reasons, grant };
    cause.count++;
    this.#causes.set(key, cause);
  }

  ranked(limit: number): Interruption[] {
    return [...this.#causes.values()].sort((a, b) => b.count - a.count).slice(0, limit);
  }
}

function totalsLine({ calls, asked, denied, wouldAsk, wouldDeny, covered }: Stats['totals']): string {
  const share = (count: number): string => `${count} (${((100 * count) / calls).toFixed(1)}%)`;
  const parts = [
    `${share(asked)} asked`,
    denied > 0 && `${share(denied)} denied`,
    wouldAsk > 0 && `${share(wouldAsk)} would have asked`,
    wouldDeny > 0 && `${share(wouldDeny)} would have been denied`,
    covered > 0 && `${covered} passed on an earlier Yes, a grant or a rule`,
  ];
  return `${plural(calls, 'call')}: ${parts.filter(Boolean).join(', ')}`;
}

export function renderStats(stats: Stats, limit: number): string {
  if (stats.totals.calls === 0) return 'no records';
  const blocks = stats.ranked(limit).map(({ count, id, summary, where, reasons, grant }) => {
    const lines = [
      clipEnd(visible(summary.trim()), 72),
      visible(`${reasons.join('; ')}${where ? `, in ${where}` : ''}`),
      grant ? `${visible(grant)}  # or --from ${shortId(id)}` : `no grant can quiet it; see ${shortId(id)}`,
    ];
    return lines.map((line, index) => `${(index === 0 ? String(count) : '').padStart(5)}  ${line}`).join('\n');
  });
  return [totalsLine(stats.totals), ...blocks].join('\n\n');
}

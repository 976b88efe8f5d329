import { LIMITS } from '../budget.ts';
import type { Sink } from '../context.ts';
import { carries, derived } from '../holes.ts';
import type { Report } from '../report.ts';
import type { Status } from './paths.ts';
import { itemsOf } from './scope.ts';
import type { Shell } from './shell.ts';

/** What the agent gets to read. */
export const terminal = (report: Report): Sink => ({
  captured: false,
  write: (text) => {
    if (carries(text, 'secret')) report.expose();
  },
});

export const nowhere: Sink = { captured: false, write: () => {} };

/**
 * Runs `body` and returns each text that it may print. The output is kept among the variables, so that it forks and
 * joins with the paths that print it.
 */
export function captured(shell: Shell, body: () => Status): { status: Status; outputs: string[] } {
  const name = ` output ${shell.captures.length}`;
  const soFar = (): string[] => shell.slot(name).values.map((value) => itemsOf(value)[0] ?? '');
  const write = (text: string): void => {
    shell.put(name, ...soFar().map((before) => (before.length > LIMITS.code ? derived(before, text) : before + text)));
  };
  shell.captures.push(name);
  shell.put(name, '');
  const status = shell.within({ cx: shell.cx.with({ stdout: { captured: true, write } }) }, body);
  shell.captures.pop();
  const outputs = soFar();
  shell.put(name, undefined);
  return { status, outputs };
}

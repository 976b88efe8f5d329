import type { Context } from '../context.ts';
import { PLAIN } from '../holes.ts';
import { readSource } from '../sources.ts';
import { namesIn } from '../tools/arguments.ts';

/** States the usual products of what a Makefile.am and those below it declare. Their own rules are not followed. */
export function buildFromAutomake(cx: Context, checks: boolean): void {
  cx.analysis.budget.spend();
  const text = (readSource(cx, 'Makefile.am')?.text ?? '').replace(/\\\r?\n|#.*/g, ' ');
  const listed = (variable: string): string[] =>
    [...text.matchAll(new RegExp(`^(?:${variable})[ \\t]*\\+?=(.*)`, 'gm'))]
      .flatMap(([, names]) => namesIn(names))
      .filter((name) => /^\w[\w./+-]*$/.test(name));
  const products = listed(`${checks ? '' : '(?!check_)'}(?!EXTRA_)\\w+_(?:PROGRAMS|(?:LT)?LIBRARIES)`);
  const usesLibtool = products.some((name) => name.endsWith('.la'));
  const objects = products.length > 0 ? ['*.o', ...(usesLibtool ? ['*.lo', '.libs/**'] : [])] : [];
  const logs = checks && /^TESTS\b/m.test(text) ? ['*.log', '*.trs'] : [];
  for (const name of products) cx.write(name);
  for (const pattern of [...objects, ...logs]) cx.write(`${PLAIN}/${pattern}`);
  for (const directory of listed('SUBDIRS'))
    if (cx.real(directory).startsWith(`${cx.cwd}/`)) buildFromAutomake(cx.in(directory), checks);
}

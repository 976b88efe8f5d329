import type { ShellOptions } from '../analysis.ts';
import { Exhausted, LIMITS } from '../budget.ts';
import type { Context } from '../context.ts';
import { lookUp } from '../environment.ts';
import { anyOf } from '../holes.ts';
import { vetCode } from '../sources.ts';
import { evaluateText, runInPlace, runTraps, sourceFile } from './builtins/code.ts';
import { runStatements } from './flow.ts';
import { loadScript } from './parse.ts';
import type { Status } from './paths.ts';
import { FUNCTIONS, Shell } from './shell.ts';
import { captured } from './sinks.ts';
import { runParsed } from './substitution.ts';

/** Follows shell text in a new shell, by abstract interpretation of its parse tree. */
export function interpret(cx: Context, text: string, options: ShellOptions): void {
  const { args: [name = 'sh', ...args] = [], path, mechanism = 'script', prelude, startupFile } = options;
  if (text.length > LIMITS.code) throw new Exhausted(`the command is longer than ${LIMITS.code >> 20} MiB`);
  // Text from a file has been vetted by whoever read it.
  if (path === undefined) vetCode(cx, text, name, { isShell: true });
  const script = loadScript(cx, text, path === undefined ? undefined : { path, mechanism });
  const shell = new Shell(cx, script, runStatements);
  shell.put('0', name);
  shell.put('@', args);
  const run = (): Status =>
    shell.subshell(() => {
      const inherited = lookUp(cx.frame.layer, FUNCTIONS);
      if (inherited) evaluateText(shell, inherited, 'exported functions');
      if (prelude) runInPlace(shell, { ...loadScript(cx, prelude), isPrelude: true });
      if (startupFile) sourceFile(shell, startupFile);
      runParsed(shell, script.tree);
      const { live } = shell.paths;
      shell.paths.live = true;
      runTraps(shell, { isLastTime: true });
      shell.paths.live = live;
      return undefined;
    });
  if (cx.frame.stdout.captured) cx.print(anyOf(captured(shell, run).outputs));
  else run();
}

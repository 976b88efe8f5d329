import { type ParsedScript, parse } from 'unbash';
import type { Mechanism, Step } from '../../effects/effect.ts';
import { Exhausted } from '../budget.ts';
import type { Context } from '../context.ts';
import { fill } from '../holes.ts';
import { lineFinder } from '../lines.ts';
import { fromZsh } from './zsh.ts';

export type * from 'unbash';

/** Shell text, with what is needed to say where each command in it stands. */
export interface Script {
  /** It defines a framework's functions, whose effects belong to the line that calls them. */
  readonly isPrelude?: boolean;
  readonly text: string;
  readonly tree: ParsedScript;
  /** The chain that led to it. */
  readonly via: readonly Step[];
  readonly file?: { readonly path: string; readonly mechanism: Mechanism };
  lineAt(offset: number): number;
}

const MAX_NESTING = 200;

/** The parser scans a substitution again for each one around it. */
function nestsTooDeeply(text: string): boolean {
  let depth = 0;
  for (const [mark] of text.matchAll(/[$<>]\(|\)/g)) {
    depth = mark === ')' ? Math.max(0, depth - 1) : depth + 1;
    if (depth > MAX_NESTING) return true;
  }
  return false;
}

export function parseShell(text: string): ParsedScript {
  if (text.length > MAX_NESTING && nestsTooDeeply(text))
    throw new Exhausted(`substitutions nest over ${MAX_NESTING} deep`);
  return parse(text);
}

/** An agent's own shell may be zsh. A script is zsh only if zsh was started to run it. */
function mayBeZsh({ inRequest, frame }: Context, file: Script['file']): boolean {
  const program = frame.callers.at(-1)?.split('\0', 2)[1];
  return program === undefined ? inRequest && !file : /(^|\/)zsh$/.test(program);
}

export function loadScript(cx: Context, source: string, file?: Script['file']): Script {
  // Text that is all holes has been reported as unknown, and has no commands to follow.
  const legible = fill(source, '').trim() === '' ? '' : source;
  // A backslash before CRLF does not join lines in bash, so it must not here.
  const lines = file ? legible.replace(/\\?\r\n/g, '\n') : legible;
  const text = mayBeZsh(cx, file) ? fromZsh(lines, parseShell) : lines;
  const known = cx.parsed('shell', text, () => {
    const lineAt = lineFinder(text);
    cx.analysis.budget.allow(2 * lineAt(text.length));
    return { tree: parseShell(text), lineAt };
  });
  return { text, via: cx.frame.via, file, ...known };
}

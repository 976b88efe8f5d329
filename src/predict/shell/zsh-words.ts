import { basename, dirname, extname } from 'node:path';
import { carries, derived, isKnown } from '../holes.ts';
import { type ParameterExpansionPart, parseShell, type Word } from './parse.ts';
import { type Piece, patternOf } from './patterns.ts';
import type { Shell } from './shell.ts';

/** Applies modifiers such as `:h` and `:t:r` to a path. */
function modified(shell: Shell, path: string, modifiers: string): string {
  if (modifiers !== '' && carries(path, 'opaque', 'unseen')) return derived(path);
  const steps: Readonly<Record<string, (text: string) => string>> = {
    h: dirname,
    t: basename,
    r: (text) => text.replace(/\.[^./]*$/, ''),
    e: (text) => extname(text).slice(1),
    a: (text) => shell.here().path(text),
    A: (text) => shell.here().real(text),
    l: (text) => text.toLowerCase(),
    u: (text) => text.toUpperCase(),
  };
  return [...modifiers].reduce((text, letter) => steps[letter]?.(text) ?? text, path);
}

/**
 * The names that a glob with qualifiers gives, or undefined if it has none. Tests other than for a file or a directory
 * are passed over, which can only add names.
 */
export function qualifiedNames(shell: Shell, field: readonly Piece[]): string[] | undefined {
  const [, qualifiers, modifiers = ''] = /^@\(#q([^:]*)(.*)\)$/.exec(field.at(-1)?.text ?? '') ?? [];
  if (qualifiers === undefined || field.at(-1)?.role !== 'pattern') return undefined;
  const [cx, pattern] = [shell.here(), patternOf(field.slice(0, -1))];
  if (qualifiers === 'e') cx.unknown('COMPUTED_CODE', 'a glob qualifier that runs code', true);
  const hidden = qualifiers.includes('D') ? cx.glob(pattern.replace(/(^|\/)(\*[^/]*)$/, '$1.$2')) : [];
  const unwanted = /[,^]/.test(qualifiers) ? undefined : /[./]/.exec(qualifiers)?.[0];
  const found = [...new Set([...hidden, ...cx.glob(pattern)])].filter(
    (path) => unwanted === undefined || cx.isFile(path) === (unwanted === '.'),
  );
  // Files that the command makes before this point may match too, so the pattern stays unless `N` allows none.
  const isEmpty = qualifiers.includes('N') && isKnown(cx.path(pattern)) && !cx.analysis.report.ranUnmodelledCode;
  return (found.length > 0 || isEmpty ? found : [pattern]).map((path) => modified(shell, path, modifiers));
}

function wordOf(text: string): Word | undefined {
  const command = parseShell(`: "${text.replace(/^"(.*)"$/s, '$1')}"`).commands[0]?.command;
  return command?.type === 'Command' ? command.args.find((arg) => arg.type === 'Word') : undefined;
}

/** Applies the flags in `${(f)name}` that split or quote. Any other gives unknown text. */
function flagged(shell: Shell, text: string, flags: string): string[] {
  const [option = '', , separator] = /s(\W)(.*?)\1/.exec(flags) ?? [];
  const letters = flags.replace(option, '');
  if (/^[^:]*e/.test(letters)) shell.here().unknown('COMPUTED_CODE', 'a flag that evaluates a value', shell.inRequest);
  if (/[^@f=UL]/.test(letters)) return [derived(text)];
  const cased = modified(shell, text, letters.replace(/[^UL]/g, '').toLowerCase());
  const boundary = letters.includes('f') ? '\n' : letters.includes('=') ? /\s+/ : separator;
  return boundary === undefined ? [cased] : cased.split(boundary).filter(Boolean);
}

/** Expands `${name:h}`, `${(f)name}` and `${=name}`. Undefined for what bash would take as its own. */
export function expandZshParameter(
  shell: Shell,
  { text, operation }: ParameterExpansionPart,
  expand: (word: Word) => Piece[],
): Piece[] | undefined {
  if (!/^\$\{[(=]/.test(text) && operation?.type !== 'Slice') return undefined;
  const [, flags, splits, subject = '', modifiers = ''] =
    /^\$\{(?:\(([^)]*)\))?(=)?(.+?)((?::[htreAalu])*)\}$/s.exec(text) ?? [];
  // In bash, `${name:h}` is the text from offset `$h`.
  const isBash = (): boolean => !/^\w+$/.test(subject) || !modifiers || shell.get(modifiers.charAt(1)) !== undefined;
  const word =
    (flags ?? splits) === undefined && isBash()
      ? undefined
      : wordOf(/^["$]/.test(subject) ? subject : `\${${subject}}`);
  if (word === undefined) return undefined;
  const value = expand(word).map((piece) => piece.text);
  const items = flagged(shell, modified(shell, value.join(''), modifiers), (flags ?? '') + (splits ?? ''));
  return items.map((item, index) => ({ text: item, role: 'quoted', breaks: index > 0 }));
}

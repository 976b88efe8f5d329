import type { Context } from '../../context.ts';
import { carries, derived, fill, isKnown, OPAQUE, plainFrom } from '../../holes.ts';

export const orStdin = (files: readonly string[]): readonly string[] => (files.length > 0 ? files : ['-']);

export const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

export const joinLines = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');

/** A hole with the taints of these files, or of standard input. */
export const taintsOf = (cx: Context, files: readonly string[]): string =>
  derived(
    orStdin(files)
      .map((file) => cx.read(file))
      .join(''),
  );

/** What a filter reads. Files are left unread when nothing will use the result. */
export function inputOf(cx: Context, files: readonly string[]): string {
  if (!cx.frame.stdout.captured) return taintsOf(cx, files);
  return orStdin(files)
    .map((file) => cx.text(file))
    .join('');
}

/** Prints to a file, where `-` or no name at all is standard output. */
export function printTo(cx: Context, path: string | undefined, text: string): void {
  if (path === undefined || /^(-|\/dev\/(stdout|fd\/1))$/.test(path)) cx.print(text);
  else cx.write(path, { content: text });
}

/** Whether text, holes aside, is only words and relative paths that stay below their directory. */
export const isNames = (text: string): boolean =>
  !carries(text, 'opaque', 'unseen') && !/[^\w\s\0./:@+=,-]|\.\.|(^|[\s\0])\//.test(fill(text, 'x'));

/** What is left of text after a filter that cannot be computed has cut it up. Parts of listed names are still names. */
export const reshaped = (text: string): string =>
  !isKnown(text) && isNames(text) ? `${plainFrom(text)}\n` : derived(text);

/** The first field of each `NAME:text` line that a search prints. Undefined for any other input. */
export function searchLabels(text: string): string | undefined {
  const labels = linesOf(text).map((line) => /^([^:]+):/.exec(line)?.[1] ?? OPAQUE);
  const isListing = !isKnown(labels.join('')) && !carries(labels.join(''), 'opaque');
  return isListing && !carries(text, 'fetched', 'decoded') ? joinLines(labels) : undefined;
}

const isDotenv = (file: string): boolean => /\.env(\.[^/]*)?$/.test(file);

/** Whether a filter's input may be variables with secret values. */
export const mayListSecrets = (cx: Context, files: readonly string[]): boolean =>
  files.length > 0 ? files.some(isDotenv) : carries(cx.stdin, 'secret');

/** The output of a filter that keeps what comes before `=`, which for variables shows no value. */
export function keysOf(cx: Context, files: readonly string[]): string {
  const keys = orStdin(files).map((file) => {
    if (file === '-') return cx.stdin.replace(/^(\w+)=.*/gm, '$1');
    if (!isDotenv(file)) return cx.read(file);
    cx.load(file);
    return OPAQUE;
  });
  return reshaped(keys.join(''));
}

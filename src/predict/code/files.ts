import type { Context } from '../context.ts';
import { carries, derived, PLAIN } from '../holes.ts';

/** Settings and code may say what runs next. Other data is not worth binding into the record. */
const TELLING = /\.(json|[cm]?js|sh)$/;

/** A root that is followed by unknown text is most often an unknown directory joined to an empty one. */
export const asPath = (text: string): string =>
  text.startsWith('/') && carries(text.charAt(1), 'opaque') ? derived(text) : text;

export const readData = (cx: Context, path: string): string => (TELLING.test(path) ? cx.text(path) : cx.read(path));

export const tempDirectory = (cx: Context): string => cx.path(cx.env('TMPDIR') || '/tmp');

/** Makes a directory whose name ends in random letters, and returns its path. */
export function makeTempDirectory(cx: Context, prefix: string): string {
  cx.write(prefix + PLAIN, { tree: true });
  return prefix + PLAIN;
}

export function move(cx: Context, from: string, to: string): void {
  cx.copy(from, to);
  cx.remove(from, { tree: cx.kind(from) === 'directory' });
}

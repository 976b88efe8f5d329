import { basename } from 'node:path';
import { isSecretFile } from '../../../effects/secrets.ts';
import type { Context } from '../../context.ts';
import { isKnown, PLAIN, plainFrom } from '../../holes.ts';

/** The last part of a path. Whatever its holes stand for, that part cannot leave a directory. */
export const lastName = (path: string): string =>
  [...basename(path)].map((letter) => (isKnown(letter) ? letter : plainFrom(letter))).join('');

export const below = (directory: string, name: string): string => `${directory.replace(/\/+$/, '')}/${name}`;

/** Stands for each path at any depth below `directory` whose name matches a shell pattern. */
export function pathBelow(directory: string, pattern = '*', { isShallow = false } = {}): string {
  const name = pattern.replace(/(\*|\?|\[[^\]]+\]|\{[^}]+\})+/g, PLAIN);
  return below(directory, isShallow || name === PLAIN ? name : `${PLAIN}/${name}`);
}

export const isWorkspace = (cx: Context, path: string): boolean => cx.real(path) === cx.places.workspace;

/** The names of the `.env` files directly in a directory. */
export function dotenvsIn(cx: Context, directory: string): string[] {
  if (cx.kind(directory) !== 'directory') return [];
  const inside = cx.in(directory);
  return inside.glob('.env*').filter((name) => inside.isFile(name) && isSecretFile(inside.real(name), cx.places.home));
}

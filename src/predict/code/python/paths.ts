import { posix } from 'node:path';
import { isKnown, knownSuffix, PLAIN, plainFrom } from '../../holes.ts';
import { directoryOf, hasKnownName } from '../paths.ts';
import { bounded, List, type Value } from '../values.ts';

const MAX_PARENTS = 8;

/** As `os.path.join`, which starts again at an absolute part. */
export function joined(parts: readonly string[]): string {
  const start = parts.findLastIndex((part) => part.startsWith('/'));
  const kept = parts.slice(Math.max(start, 0)).filter((part) => part !== '' && part !== '.');
  return bounded(kept.join('/').replace(/\/{2,}/g, '/')) || '.';
}

export const nameOf = (path: string): string => (hasKnownName(path) ? posix.basename(path) : plainFrom(path));

export const suffixOf = (path: string): string =>
  knownSuffix(path).includes('.') || hasKnownName(path) ? posix.extname(path) : PLAIN;

export function withoutSuffix(path: string): string {
  const suffix = suffixOf(path);
  return isKnown(suffix) ? path.slice(0, path.length - suffix.length) : path;
}

export function pathProperty(path: string, name: string): Value {
  if (name === 'parent') return directoryOf(path);
  if (name === 'name') return nameOf(path);
  if (name === 'stem') return withoutSuffix(nameOf(path));
  if (name === 'suffix') return suffixOf(path);
  if (name === 'strpath' || (name === 'path' && !isKnown(path))) return path;
  if (name !== 'parents') return undefined;
  const parents = [directoryOf(path)];
  while (parents.length < MAX_PARENTS) parents.push(directoryOf(parents.at(-1) as string));
  return new List(parents);
}

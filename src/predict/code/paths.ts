import { posix } from 'node:path';
import { carries, derived, isKnown, knownPrefix, knownSuffix } from '../holes.ts';
import { bounded } from './values.ts';

/** `..` must not cancel a hole, which may stand for several directories. */
export function joinPath(parts: readonly string[]): string {
  const joined = bounded(parts.filter(Boolean).join('/'));
  const climbsOut = /(^|\/)\.\.(\/|$)/.test(joined.slice(knownPrefix(joined).length));
  return climbsOut ? derived(joined) : posix.normalize(joined);
}

/** Joins from the last part that may be absolute. */
export function resolvePath(parts: readonly string[]): string {
  const start = parts.findLastIndex((part) => part.startsWith('/') || carries(part.charAt(0), 'opaque', 'unseen'));
  return joinPath(parts.slice(Math.max(start, 0))).replace(/(?<=.)\/$/, '');
}

export const hasKnownName = (path: string): boolean => isKnown(path) || knownSuffix(path).includes('/');

export const directoryOf = (path: string): string =>
  hasKnownName(path) || !carries(path, 'opaque', 'unseen') ? posix.dirname(path) : derived(path);

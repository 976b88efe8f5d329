import type { Files } from './disk.ts';
import { MAX_PATH } from './links.ts';

const MAX_ENTRIES = 500_000;
/** `**` stays out of these. A pattern that names one still enters it. */
const NOT_SEARCHED = new Set(['node_modules', '.git']);
const SPECIAL = /[*?[{(\\]/;

export class TooManyFiles extends Error {}

const hasEnds = (name: string, head: string, tail: string): boolean =>
  name.length >= Math.max(1, head.length + tail.length) &&
  name.startsWith(head) &&
  name.endsWith(tail) &&
  !name.includes('/');

export function globMatcher(pattern: string, { dot = false } = {}): (path: string) => boolean {
  if (pattern.length > MAX_PATH) throw new RangeError(`a glob is longer than ${MAX_PATH} characters`);
  // The commonest kind, such as `*.js` or `.env*`, is not worth loading a library for.
  const [, head, tail = ''] = /^([\w.-]*)\*([\w.-]*)$/.exec(pattern) ?? [];
  if (head !== undefined) return (name) => hasEnds(name, head, tail) && (dot || head !== '' || !name.startsWith('.'));
  const picomatch = require('picomatch/posix') as typeof import('picomatch');
  const matches = picomatch(pattern, { dot, nonegate: true, posix: true });
  // Given a second argument, such as the index from `filter`, picomatch returns an object, which is always true.
  return (path) => matches(path);
}

/** Sorted paths below `directory` that match `pattern`, relative to it. Wildcards skip dot files. */
export function matchGlob(disk: Files, directory: string, pattern: string): string[] {
  // An alternative that holds a slash cannot be matched one level at a time.
  if (/\{[^}]*\//.test(pattern)) return matchGlob(disk, directory, '**').filter(globMatcher(pattern));
  const segments = pattern.replace(/(^|\/)\*\*$/, '$1**/*').split('/');
  const matchers = segments.map((segment) => (SPECIAL.test(segment) ? globMatcher(segment) : undefined));
  const found = new Set<string>();
  let entries = 0;

  function walk(parent: string, depth: number): void {
    const segment = segments[depth] as string;
    const matches = matchers[depth];
    const reach = (name: string): void => {
      if (depth < segments.length - 1) walk(`${parent}${name}/`, depth + 1);
      else found.add(parent + name);
    };
    if (!matches) {
      if (disk.stat(`${directory}/${parent}${segment}`)) reach(segment);
      return;
    }
    if (segment === '**') walk(parent, depth + 1);
    for (const entry of disk.list(`${directory}/${parent}`)) {
      if (++entries > MAX_ENTRIES) throw new TooManyFiles(`\`${pattern}\` searches over ${MAX_ENTRIES} files`);
      if (segment !== '**') {
        if (matches(entry.name)) reach(entry.name);
      } else if (entry.isDirectory() && !entry.name.startsWith('.') && !NOT_SEARCHED.has(entry.name)) {
        walk(`${parent}${entry.name}/`, depth);
      }
    }
  }

  walk('', 0);
  return [...found].sort();
}

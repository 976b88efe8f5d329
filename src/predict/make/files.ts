import { isKnown } from '../holes.ts';
import type { Make } from './make.ts';
import { stemOf } from './patterns.ts';
import { escapedWords } from './syntax.ts';

export const isWildcard = (name: string): boolean => /[*?[]/.test(name);

export const withHome = (make: Make, name: string): string => name.replace(/^~(?=\/|$)/, () => make.cx.places.home);

/** Make's wildcards have no braces or groups, and `**` is only `*`. */
export function matchesOf({ cx }: Make, pattern: string): string[] {
  if (!isWildcard(pattern)) return cx.kind(pattern) ? [pattern] : [];
  const matches = cx.glob(
    pattern
      .replace(/\/\.?$/, '')
      .replace(/\*+/g, '*')
      .replace(/[{}()]/g, '\\$&'),
  );
  const [ending] = /\/\.?$/.exec(pattern) ?? [];
  return ending ? matches.filter((path) => cx.kind(path) === 'directory').map((path) => path + ending) : matches;
}

/** The targets, prerequisites or makefiles that a list names. */
export function fileNames(make: Make, text: string): string[] {
  return escapedWords(text).flatMap((word) => {
    const name = withHome(make, word).replace(/^(\.\/+)+(?=[^/])/, '');
    const matches = isWildcard(name) && isKnown(name) ? matchesOf(make, name) : [];
    return matches.length > 0 ? matches : name;
  });
}

/** Where a target or prerequisite is: at its own name, or in a directory that `vpath` or VPATH gives. */
export function locate({ cx, rules }: Make, name: string): string | undefined {
  if (cx.kind(name)) return name;
  if (name.startsWith('/')) return undefined;
  return rules.searchPaths
    .filter(({ pattern }) => stemOf(pattern, name) !== undefined)
    .flatMap(({ directories }) => directories.map((directory) => `${directory}/${name}`))
    .find((path) => cx.kind(path) || rules.explicit.has(path));
}

export const directoriesIn = (text: string): string[] =>
  (text.match(/[^\s:]+/g) ?? []).map((directory) => directory.replace(/(?<=.)\/$/, ''));

import { isKnown } from '../holes.ts';
import { wordsOf } from './syntax.ts';

/** What the `%` of a pattern matches in a word. Undefined if the word does not match. */
export function stemOf(pattern: string, word: string): string | undefined {
  const at = pattern.indexOf('%');
  if (at === -1) return pattern === word ? '' : undefined;
  const suffix = pattern.slice(at + 1);
  const fits = word.length >= pattern.length - 1 && word.endsWith(suffix) && word.startsWith(pattern.slice(0, at));
  return fits ? word.slice(at, word.length - suffix.length) : undefined;
}

export const withStem = (pattern: string, stem: string): string => pattern.replace('%', () => stem);

/** A word that ends in a hole is taken to match, since makefiles substitute in lists that they expect to. */
export function substitute(pattern: string, replacement: string, text: string): string {
  const replace = (word: string): string => {
    const stem = stemOf(pattern, word) ?? (isKnown(word.slice(-1)) ? undefined : word);
    if (stem === undefined) return word;
    return pattern.includes('%') ? withStem(replacement, stem) : replacement;
  };
  return wordsOf(text).map(replace).filter(Boolean).join(' ');
}

/** The directory with its slash, which may be empty, and the rest. */
export function splitPath(name: string): [string, string] {
  const at = name.lastIndexOf('/') + 1;
  return [name.slice(0, at), name.slice(at)];
}

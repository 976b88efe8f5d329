import { derived, isKnown, knownSuffix, plainFrom } from '../../holes.ts';
import type { Make } from '../make.ts';
import { splitPath, stemOf, substitute } from '../patterns.ts';
import { wordsOf } from '../syntax.ts';
import type { Functions, MakeFunction } from './function.ts';

/** Where a name's suffix starts, or its length if it has none. */
function suffixStart(name: string): number {
  const dot = name.lastIndexOf('.');
  return dot > name.lastIndexOf('/') ? dot : name.length;
}

/** Changes each word of its last argument. */
const eachWord = (least: number, change: (word: string, first: string) => string | []): MakeFunction => ({
  least,
  apply(args, make) {
    const [first = ''] = args;
    const words = wordsOf(args.at(-1) ?? '');
    if (least > 1) make.spend(words.length * first.length);
    return words.flatMap((word) => change(word, first)).join(' ');
  },
});

/** The part of a name that depends on its end, which a hole there leaves open. */
const byEnding = (part: (word: string) => string | []): MakeFunction =>
  eachWord(1, (word) => (isKnown(word.slice(-1)) ? part(word) : word));

/** A function whose result says nothing once an argument has a hole, since a hole may be any number of words. */
const exact = (least: number, compute: (args: readonly string[]) => string, unknown = derived): MakeFunction => ({
  least,
  apply: (args) => (args.every(isKnown) ? compute(args) : unknown(...args)),
});

function filter([patterns = '', text = '']: readonly string[], make: Make, keepsMatches: boolean): string {
  const literals = new Set(wordsOf(patterns));
  const wild = [...literals].filter((pattern) => pattern.includes('%'));
  const decide = (word: string): string | [] => {
    make.spend(wild.length);
    const matches = literals.has(word) || wild.some((pattern) => stemOf(pattern, word) !== undefined);
    if (matches || !isKnown(word)) return keepsMatches || !matches ? word : [];
    return make.choices.pick(mayMatch) === keepsMatches ? word : [];
  };
  const mayMatch = isKnown(patterns) ? [false] : [true, false];
  return wordsOf(text).flatMap(decide).join(' ');
}

function join([left = '', right = '']: readonly string[]): string {
  const [heads, tails] = [wordsOf(left), wordsOf(right)];
  const length = Math.max(heads.length, tails.length);
  return Array.from({ length }, (_, at) => (heads[at] ?? '') + (tails[at] ?? '')).join(' ');
}

function subst([from = '', to = '', text = '']: readonly string[], make: Make): string {
  if (!isKnown(from)) return derived(from, to, text);
  const parts = from === '' ? [text, ''] : text.split(from);
  make.spend(parts.length * to.length);
  return parts.join(to);
}

function findstring([wanted = '', text = '']: readonly string[], make: Make): string {
  if (isKnown(wanted) && text.includes(wanted)) return wanted;
  return isKnown(wanted + text) ? '' : make.choices.pick([wanted, '']);
}

export const TEXT_FUNCTIONS: Functions = {
  subst: { least: 3, apply: subst },
  patsubst: { least: 3, apply: ([pattern = '', to = '', text = '']) => substitute(pattern, to, text) },
  strip: eachWord(1, (word) => word),
  findstring: { least: 2, apply: findstring },
  filter: { least: 2, apply: (args, make) => filter(args, make, true) },
  'filter-out': { least: 2, apply: (args, make) => filter(args, make, false) },
  sort: { least: 1, apply: ([text = '']) => [...new Set(wordsOf(text))].sort().join(' ') },
  word: exact(2, ([index, text = '']) => wordsOf(text)[Number(index) - 1] ?? ''),
  wordlist: exact(3, ([from, to, text = '']) =>
    wordsOf(text)
      .slice(Number(from) - 1, Number(to))
      .join(' '),
  ),
  words: exact(1, ([text = '']) => String(wordsOf(text).length), plainFrom),
  firstword: { least: 1, apply: ([text = '']) => wordsOf(text)[0] ?? '' },
  lastword: { least: 1, apply: ([text = '']) => wordsOf(text).at(-1) ?? '' },
  dir: eachWord(1, directoryOf),
  notdir: eachWord(1, (word) => splitPath(word)[1]),
  suffix: byEnding((word) => word.slice(suffixStart(word)) || []),
  basename: byEnding((word) => word.slice(0, suffixStart(word))),
  addprefix: eachWord(2, (word, prefix) => prefix + word),
  addsuffix: eachWord(2, (word, suffix) => word + suffix),
  join: exact(2, join),
};

/** A hole in the last part of a name may hold more directories. */
function directoryOf(word: string): string {
  const [directory, file] = splitPath(word);
  return isKnown(file) ? directory || './' : `${word.slice(0, word.length - knownSuffix(word).length)}/`;
}

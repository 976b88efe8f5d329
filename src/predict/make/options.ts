import { Arguments, type Syntax } from '../tools/arguments.ts';
import { parseAssignment } from './assignments.ts';
import { escapedWords } from './syntax.ts';

export const MAKE_SYNTAX: Syntax = {
  values: `-C --directory -f --file --makefile -I --include-dir -E --eval -o --old-file --assume-old
    -W --what-if --new-file --assume-new`,
  attached: '-j -l -O',
};

/** The switches that change what make does. Each reaches a sub-make through MAKEFLAGS, as its letter. */
const SWITCHES = {
  remakesAll: '-B --always-make',
  environmentWins: '-e --environment-overrides',
  onlyPrints: '-n --just-print --dry-run --recon',
  onlyAsks: '-q --question',
  noBuiltInRules: '-r --no-builtin-rules -R --no-builtin-variables',
  noBuiltInVariables: '-R --no-builtin-variables',
  isSilent: '-s --silent --quiet',
  touches: '-t --touch',
} as const;
type Switch = keyof typeof SWITCHES;

export interface Options extends Readonly<Record<Switch, boolean>> {
  readonly includeDirectories: readonly string[];
  readonly evaluated: readonly string[];
  /** The `NAME=value` words. */
  readonly assignments: readonly string[];
}

const isAssignment = (word: string): boolean => parseAssignment(word) !== undefined;

/** A number after -j or -l is its value. */
export function goalsOf({ operands, words }: Arguments): string[] {
  const counts = words.filter(
    (word, at) => /^(-\w*[jl]|--jobs|--load-average)$/.test(words[at - 1] ?? '') && !/[a-z]/i.test(word),
  );
  return operands.filter((word) => !isAssignment(word) && !counts.includes(word));
}

/** The options of a command line, on top of those in a value of MAKEFLAGS. */
export function optionsOf(args: Arguments, makeflags: string): Options {
  const words = escapedWords(makeflags).map((word, at) => (at === 0 && /^[A-Za-z]+$/.test(word) ? `-${word}` : word));
  const both = [
    new Arguments(
      'make',
      words.filter((word) => word !== '--'),
      MAKE_SYNTAX,
    ),
    args,
  ];
  const switches = Object.entries(SWITCHES).map(([name, list]) => [name, both.some((one) => one.has(list))]);
  return {
    ...(Object.fromEntries(switches) as Record<Switch, boolean>),
    includeDirectories: both.flatMap((one) => one.values('-I --include-dir')),
    evaluated: both.flatMap((one) => one.values('-E --eval')),
    assignments: [...new Set(both.flatMap(({ operands }) => operands.filter(isAssignment)).reverse())].reverse(),
  };
}

export function switchLetters(options: Options): string {
  return Object.entries(SWITCHES)
    .flatMap(([name, list]) => (options[name as Switch] ? list.charAt(1) : []))
    .join('');
}

export function flagsForChildren(options: Options): string {
  const words = [
    ...options.includeDirectories.map((directory) => `-I${directory}`),
    ...options.evaluated.map((text) => `--eval=${text}`),
    ...options.assignments,
  ];
  return [switchLetters(options), ...words.map((word) => word.replace(/[ \\]/g, '\\$&'))].join(' ');
}

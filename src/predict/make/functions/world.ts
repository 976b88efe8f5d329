import { derived, isKnown, OPAQUE, PLAIN } from '../../holes.ts';
import { isWildcard, matchesOf, withHome } from '../files.ts';
import type { Make } from '../make.ts';
import { outputOf } from '../shell.ts';
import { escapedWords, wordsOf } from '../syntax.ts';
import type { Functions, MakeFunction } from './function.ts';

function wildcard(make: Make, word: string): string[] {
  const pattern = withHome(make, word);
  const { cx } = make;
  if (!isKnown(cx.path(pattern))) return make.choices.pick([[pattern.replace(/[*?]/g, PLAIN)], []]);
  const matches = matchesOf(make, pattern);
  // What an earlier command may have made or removed is not settled.
  const isOpen = !isWildcard(pattern) && cx.analysis.files.isUnsettled(cx.path(pattern));
  return isOpen ? make.choices.pick([[pattern], []]) : matches;
}

function file([operation = '', text]: readonly string[], make: Make): string {
  const [, mode, name = ''] = /^(>>|>|<)(.*)$/s.exec(operation.trim()) ?? [];
  const path = name.trim();
  const cx = make.here();
  if (mode === '<') return isKnown(path) && !cx.kind(path) ? '' : cx.text(path).replace(/\r?\n$/, '');
  if (mode === undefined) make.malformed('$(file) needs >, >> or <');
  else cx.write(path, { content: text?.replace(/\n?$/, '\n') ?? '', append: mode === '>>' });
  return '';
}

function realpath(make: Make, name: string): string | [] {
  if (!isKnown(name)) return derived(name);
  return make.cx.kind(name) ? make.cx.real(name) : [];
}

/** `$(error)` does not end the reading: it often guards a variable that the hook cannot see. */
const message: MakeFunction = {
  least: 1,
  apply([text], make) {
    make.cx.print(`${text}\n`);
    return '';
  },
};

const eachName = (split: typeof wordsOf, find: (make: Make, name: string) => string | string[]): MakeFunction => ({
  least: 1,
  apply: ([text = ''], make) =>
    split(text)
      .flatMap((name) => find(make, name))
      .join(' '),
});

export const WORLD_FUNCTIONS: Functions = {
  shell: { least: 1, apply: ([command = ''], make) => outputOf(make, command) },
  file: { least: 1, most: 2, apply: file },
  wildcard: eachName(escapedWords, wildcard),
  realpath: eachName(wordsOf, realpath),
  abspath: eachName(wordsOf, (make, name) => make.cx.path(name)),
  info: message,
  warning: message,
  error: message,
  guile: {
    least: 1,
    apply(_, make) {
      make.here().unknown('PROJECT_CODE', '$(guile)');
      return OPAQUE;
    },
  },
};

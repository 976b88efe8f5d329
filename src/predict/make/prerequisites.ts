import { fileNames } from './files.ts';
import type { Make } from './make.ts';
import { splitPath, withStem } from './patterns.ts';
import type { Rule } from './rules.ts';
import { automaticScope } from './variables.ts';

/** A rule, as it applies to one target. */
export interface Match {
  readonly rule: Rule;
  readonly stem: string | undefined;
  readonly normal: readonly string[];
  readonly orderOnly: readonly string[];
}

/** Automatic variables, each with its `D` and `F` forms. */
export function automaticValues(lists: Readonly<Record<string, readonly string[]>>): [string, string][] {
  return Object.entries(lists).flatMap(([name, words]): [string, string][] => [
    [name, words.join(' ')],
    [`${name}D`, words.map((word) => splitPath(word)[0].slice(0, -1) || '.').join(' ')],
    [`${name}F`, words.map((word) => splitPath(word)[1]).join(' ')],
  ]);
}

function expandAgain(make: Make, rule: Rule, target: string, stem: string | undefined): string[] {
  const scope = automaticScope(make.focus.scope, automaticValues({ '@': [target], '*': [stem ?? ''] }));
  return make.within({ scope, place: rule.place }, () => make.expansions(rule.prerequisites));
}

/** `directory` is what was taken off the target to match a pattern that has no slash. */
export function matchRule(make: Make, rule: Rule, target: string, stem?: string, directory = ''): Match {
  const fullStem = stem === undefined ? undefined : directory + stem;
  const texts = rule.expandsTwice ? expandAgain(make, rule, target, fullStem) : [rule.prerequisites];
  const filled = (name: string): string =>
    stem !== undefined && name.includes('%') ? directory + withStem(name, stem) : name;
  const namesIn = (side: number): string[] =>
    texts
      .flatMap((text) => fileNames(make, text.split('|')[side] ?? ''))
      .filter((name) => name !== '.WAIT')
      .map(filled);
  make.spend(rule.prerequisites.length);
  return { rule, stem: fullStem, normal: namesIn(0), orderOnly: namesIn(1) };
}

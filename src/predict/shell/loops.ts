import { anyOf, isKnown, plainFrom } from '../holes.ts';
import type { ArithmeticFor, For, Select, While } from './parse.ts';
import type { Status } from './paths.ts';
import { type Changes, isDefinition, isList, isSame, itemsOf, merged, Scope, type Slot, union } from './scope.ts';
import { type Shell, STATUS } from './shell.ts';
import { expandFields, testArithmetic } from './words.ts';

/** Rounds that are followed one by one. The rest are followed together, with holes. */
const MAX_ROUNDS = 100;
/** Enough for a change to reach a variable by way of another. */
const SUMMARY_ROUNDS = 3;

const roundsFor = (shell: Shell): number => (shell.cx.analysis.budget.isLow ? 4 : MAX_ROUNDS);

const covers = (before: Slot, after: Slot): boolean =>
  after.values.every((value) => before.values.some((old) => isSame(old, value)));

/** Runs `work`, and returns what the names that it gave a new value held before. */
function watching(shell: Shell, work: () => void): Changes {
  const { paths } = shell;
  const parent = paths.scope;
  paths.scope = new Scope(parent);
  work();
  const { changes } = paths.scope;
  paths.scope = parent;
  const before = [...changes.keys()].map((name) => [name, shell.slotToRestore(name)] as const);
  for (const [name, slot] of changes) parent.changes.set(name, slot);
  return new Map(before.filter(([name, slot]) => name !== STATUS && !covers(slot, changes.get(name) as Slot)));
}

/** A variable that still changes after a round may keep changing, so it gets a hole. */
function widen(shell: Shell, name: string): void {
  const { values, guessed } = shell.slot(name);
  if (values.some(isDefinition)) return;
  const texts = values.flatMap(itemsOf);
  const isNumber = texts.every((text) => /^-?\d*$/.test(text) || (text.length === 1 && !isKnown(text)));
  const summary = isNumber ? plainFrom(...texts) : merged(values);
  const value = values.some(isList) && !isList(summary) ? itemsOf(summary) : summary;
  shell.paths.scope.changes.set(
    name,
    union([{ values: name.startsWith(' output') ? [] : values, guessed }, { values: [value] }]),
  );
}

/** Follows any number of further rounds, none included. */
function anyRounds(shell: Shell, round: () => void): void {
  const rounds = shell.cx.analysis.budget.isLow ? 1 : SUMMARY_ROUNDS;
  for (let count = 0; count < rounds && shell.paths.live; count++) {
    const changed = watching(shell, () => shell.paths.either([() => void round(), () => undefined]));
    if (count > 0) for (const name of changed.keys()) widen(shell, name);
    if ([...changed.keys()].every((name) => name.startsWith(' output')) && count > 0) return;
    if (changed.size === 0) return;
  }
}

/** A loop whose test is followed exactly for as long as it can be decided. */
function repeat(shell: Shell, test: () => Status, body: () => void): Status {
  const { paths } = shell;
  paths.landing('break', (mayHaveLeft) => {
    let status = test();
    const round = (): void => {
      body();
      if (paths.live) status = test();
    };
    for (let count = 0; status === true && paths.live && !mayHaveLeft() && count < roundsFor(shell); count++) {
      if (watching(shell, round).size === 0) return undefined;
    }
    if (status !== false) anyRounds(shell, round);
    return undefined;
  });
  return undefined;
}

const runBody = (shell: Shell, { body }: While | For | Select | ArithmeticFor): Status =>
  shell.paths.landing('continue', () => shell.run(body.commands));

export function runWhile(shell: Shell, loop: While): Status {
  const test = (): Status => {
    const status = shell.run(loop.clause.commands);
    return status === undefined ? undefined : status === (loop.kind === 'while');
  };
  return repeat(shell, test, () => runBody(shell, loop));
}

export function runArithmeticFor(shell: Shell, loop: ArithmeticFor): Status {
  const calculate = (expression: ArithmeticFor['test']): Status =>
    shell.eachWay(() => testArithmetic(shell, expression));
  calculate(loop.initialize);
  return repeat(
    shell,
    () => calculate(loop.test),
    () => {
      runBody(shell, loop);
      if (shell.paths.live) calculate(loop.update);
    },
  );
}

export function runFor(shell: Shell, loop: For | Select): Status {
  const { paths } = shell;
  const lists = shell.collect(() => (loop.wordlist ? expandFields(shell, loop.wordlist) : itemsOf(shell.get('@'))));
  const isExact = lists.length === 1 && loop.type === 'For';
  const all = isExact ? (lists[0] as readonly string[]) : [...new Set(lists.flat())];
  const limit = roundsFor(shell);
  const round = (item: string): Status => {
    shell.assign(loop.name.value, [item]);
    return runBody(shell, loop);
  };
  paths.landing('break', () => {
    for (const item of all.slice(0, limit)) {
      if (!paths.live) break;
      if (!isKnown(item)) anyRounds(shell, () => round(item));
      else if (isExact) round(item);
      else paths.either([() => round(item), () => undefined]);
    }
    if (all.length > limit) anyRounds(shell, () => round(anyOf(all.slice(limit))));
    return undefined;
  });
  return undefined;
}

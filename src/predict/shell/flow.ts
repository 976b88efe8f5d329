import { anyOf } from '../holes.ts';
import { runCommand } from './commands.ts';
import { combine, not, testExpression } from './conditions.ts';
import { runArithmeticFor, runFor, runWhile } from './loops.ts';
import type { AndOr, Case, CompoundList, Elif, Pipeline, Statement } from './parse.ts';
import type { Status } from './paths.ts';
import { matches } from './patterns.ts';
import { redirected } from './redirects.ts';
import { type Shell, STATUS } from './shell.ts';
import { captured } from './sinks.ts';
import { expandPattern, expandText, testArithmetic } from './words.ts';

type Node = Statement['command'] | CompoundList;

/** Follows what comes after a command in both cases, unless its status is known. */
function onStatus(shell: Shell, status: Status, next: (succeeded: boolean) => Status): Status {
  const { learn } = shell;
  shell.learn = undefined;
  if (!shell.paths.live) return status;
  if (status !== undefined) return next(status);
  return shell.paths.either(
    [true, false].map((succeeded) => () => {
      learn?.(succeeded);
      return next(succeeded);
    }),
  );
}

function runAndOr(shell: Shell, { commands, operators }: AndOr): Status {
  const step = (index: number): Status => noted(shell, runNode(shell, commands[index] as Node));
  const runs = (index: number, succeeded: boolean): boolean => succeeded === (operators[index - 1] === '&&');
  const from = (index: number, status: Status): Status => {
    if (index === commands.length) return status;
    return onStatus(shell, status, (succeeded) => {
      let next = index;
      while (next < commands.length && !runs(next, succeeded)) next++;
      return next === commands.length ? succeeded : from(next + 1, step(next));
    });
  };
  // Keeping the paths apart to the end knows more, but doubles them at each turn between `&&` and `||`.
  const turns = operators.filter((operator, index) => index > 0 && operator !== operators[index - 1]).length;
  if (turns <= 1 && commands.length <= 200) return from(1, step(0));
  let status = step(0);
  for (let index = 1; index < commands.length; index++) {
    status = onStatus(shell, status, (succeeded) => (runs(index, succeeded) ? step(index) : succeeded));
  }
  return status;
}

function runPipeline(shell: Shell, { commands, prefixes }: Pipeline): Status {
  const isNegated = prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1;
  const [only] = commands;
  if (only && commands.length === 1) {
    const status = runNode(shell, only);
    return isNegated ? not(status) : status;
  }
  let { stdin } = shell.cx;
  for (const [index, command] of commands.entries()) {
    const stage = (): Status => shell.subshell(() => runNode(shell, command));
    shell.within({ cx: shell.cx.with({ stdin }) }, () => {
      if (index === commands.length - 1) stage();
      else stdin = anyOf(captured(shell, stage).outputs);
    });
  }
  return undefined;
}

function runIf(
  shell: Shell,
  [first, ...rest]: readonly Pick<Elif, 'clause' | 'then'>[],
  otherwise?: CompoundList,
): Status {
  if (!first) return otherwise ? shell.run(otherwise.commands) : true;
  const status = shell.run(first.clause.commands);
  return onStatus(shell, status, (succeeded) =>
    succeeded ? shell.run(first.then.commands) : runIf(shell, rest, otherwise),
  );
}

function runCase(shell: Shell, { word, items }: Case): Status {
  const { guesses } = shell;
  let subjects = shell.collect(() => expandText(shell, word));
  const isGuessed = shell.guesses !== guesses;
  const runFrom = (index: number): Status => {
    const item = items[index];
    const status = item ? shell.run(item.body.commands) : true;
    return item?.terminator === ';&' && shell.paths.live ? runFrom(index + 1) : status;
  };
  const ways: (() => Status)[] = [];
  for (const [index, item] of items.entries()) {
    const patterns = shell.collect(() => item.pattern.map((pattern) => expandPattern(shell, pattern)));
    const verdicts = subjects.map((subject) => {
      const each = patterns.map((list) =>
        combine(
          list.map((pattern) => (isGuessed && pattern !== '*' ? undefined : matches(subject, pattern))),
          true,
        ),
      );
      return each.every((verdict) => verdict === each[0]) ? each[0] : undefined;
    });
    if (verdicts.some((verdict) => verdict !== false)) ways.push(() => runFrom(index));
    if (item.terminator !== ';;&') subjects = subjects.filter((_, position) => !verdicts[position]);
    if (subjects.length === 0) break;
  }
  return shell.paths.either(subjects.length > 0 ? [...ways, () => true] : ways);
}

function runNode(shell: Shell, node: Node): Status {
  shell.cx.analysis.budget.spend();
  shell.learn = undefined;
  const status = runByType(shell, node);
  // Only the status of a lone `cd` or test says anything about the shell's state.
  const isTelling =
    node.type === 'Command' ? /^(cd|pushd|test|\[)$/.test(node.name?.text ?? '') : node.type === 'TestCommand';
  if (!isTelling) shell.learn = undefined;
  return status;
}

function runByType(shell: Shell, node: Node): Status {
  const atNode = (run: () => Status): Status => shell.eachWay(() => shell.within({ node }, run));
  switch (node.type) {
    case 'Command':
      return atNode(() => runCommand(shell, node, (body) => runNode(shell, body)));
    case 'TestCommand':
      return atNode(() => {
        const { guesses } = shell;
        return shell.unlessGuessed(testExpression(shell, node.expression), guesses);
      });
    case 'ArithmeticCommand':
      return atNode(() => testArithmetic(shell, node.expression));
    case 'Redirected': {
      const place = { pos: node.command.end, end: node.end };
      const run = (): Status => redirected(shell, node.redirects, () => runNode(shell, node.command));
      return shell.eachWay(() => shell.within({ node: place }, run));
    }
    case 'AndOr':
      return runAndOr(shell, node);
    case 'Pipeline':
      return runPipeline(shell, node);
    case 'CompoundList':
      return shell.run(node.commands);
    case 'BraceGroup':
      return shell.run(node.body.commands);
    case 'Subshell':
    case 'Coproc':
      return shell.subshell(() => runNode(shell, node.body));
    case 'If':
      return runIf(shell, [node, ...node.elif], node.else);
    case 'Case':
      return shell.within({ node }, () => runCase(shell, node));
    case 'While':
      return runWhile(shell, node);
    case 'For':
    case 'Select':
      return shell.within({ node }, () => runFor(shell, node));
    case 'ArithmeticFor':
      return shell.within({ node }, () => runArithmeticFor(shell, node));
    case 'Function':
      shell.put(` function ${node.name.value}`, { body: node.body, script: shell.script });
      return true;
  }
}

/** Keeps a status for `$?`. */
function noted(shell: Shell, status: Status): Status {
  shell.put(STATUS, status ? '0' : undefined);
  return status;
}

export function runStatements(shell: Shell, statements: readonly Statement[]): Status {
  let status: Status = true;
  for (const { command, background } of statements) {
    if (!shell.paths.live) break;
    // Under `set -e`, reaching a command means that the one before it succeeded.
    if (shell.learn && command !== statements[0]?.command && shell.slot(' set e').values.every(Boolean))
      shell.learn(true);
    status = noted(shell, background ? shell.subshell(() => runNode(shell, command)) || true : runNode(shell, command));
    if (background) shell.learn = undefined;
  }
  return status;
}

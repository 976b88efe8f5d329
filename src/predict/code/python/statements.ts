import { OPAQUE } from '../../holes.ts';
import { type Exit, pastLoop } from '../branches.ts';
import { equals } from '../operators.ts';
import { Bag, External, optionsOf, type Value } from '../values.ts';
import { define } from './definitions.ts';
import { bind } from './expressions.ts';
import { runImport } from './imports.ts';
import { isPutOff } from './lazy.ts';
import { attributeOf } from './members.ts';
import { Instance, isTrue, Manager, type Scope } from './objects.ts';
import { itemsOf } from './operators.ts';
import type { Node } from './syntax/nodes.ts';
import { type Block, bodyOf } from './syntax/outline.ts';
import { withItemsAsExpression } from './syntax/parse.ts';

const EXITING = /^(sys\.exit|exit|quit|os\._exit|pytest\.(skip|exit)|.*\.skipTest)\(\)$/;

/** What lies between a block's keyword and its colon. */
const headerOf = ({ start, end }: Block, { module }: Scope): string =>
  module.text.slice(start, end).replace(/^(async\s+)?\w+\s*/, '');

const parseExpression = (text: string, { machine }: Scope): Node =>
  machine.parse(/^\w+$/.test(text) ? text : `(${text}\n)`);

const evaluateText = (text: string, scope: Scope): Value => scope.machine.evaluate(parseExpression(text, scope), scope);

function runBody(block: Block | undefined, scope: Scope): Exit {
  return block && runStatements(bodyOf(scope.module.text, block), scope);
}

const clauseOf = ({ clauses }: Block, keyword: string): Block | undefined =>
  clauses?.find((clause) => clause.keyword === keyword);

/** Takes the first clause that holds. Those before it that may hold are other ways through. */
function runFirst(clauses: readonly Block[], scope: Scope, holds: (clause: Block) => boolean | undefined): Exit {
  const ways: (Block | undefined)[] = [];
  const sure = clauses.find((clause) => {
    scope.machine.site = { module: scope.module, node: clause };
    const truth = clause.keyword === 'else' || holds(clause);
    if (truth === undefined) ways.push(clause);
    return truth;
  });
  if (ways.length === 0) return runBody(sure, scope);
  return scope.machine.branches.firstExit([...ways, sure].map((way) => () => runBody(way, scope)));
}

function runMatch(block: Block, scope: Scope): Exit {
  const subject = evaluateText(headerOf(block, scope), scope);
  return runFirst(bodyOf(scope.module.text, block), scope, (clause) => {
    const pattern = headerOf(clause, scope).trim();
    if (/^[a-z_]\w*$/.test(pattern)) {
      scope.assign(pattern, subject);
      return true;
    }
    const literal = /^(['"])([^'"\\]*)\1$/.exec(pattern)?.[2];
    return literal === undefined ? undefined : equals(subject, literal);
  });
}

/** A second round sees what the first one changed, so that a counter is no longer taken for its first value. */
function repeat(scope: Scope, round: () => void): void {
  const { machine } = scope;
  if (machine.branches.maybe(round) && !machine.isLow) machine.branches.maybe(round);
}

function runFor(block: Block, scope: Scope): Exit {
  const [, target = '', source = ''] = /^(.*?)\bin\b(.*)$/s.exec(headerOf(block, scope)) ?? [];
  const { items, isExact } = itemsOf(evaluateText(source, scope));
  const round = (item: Value): Exit => {
    bind(parseExpression(target.trim(), scope), item, scope);
    return runBody(block, scope);
  };
  for (const item of scope.machine.rounds(items)) {
    if (!isExact) {
      // Bound here as well, the target does not keep what it held before the loop.
      bind(parseExpression(target.trim(), scope), item, scope);
      repeat(scope, () => round(item));
      continue;
    }
    const exit = round(item);
    if (exit && exit !== 'continue') return pastLoop(exit);
  }
  scope.machine.branches.maybe(() => runBody(clauseOf(block, 'else'), scope));
  return undefined;
}

function runWhile(block: Block, scope: Scope): Exit {
  if (isTrue(evaluateText(headerOf(block, scope), scope)) !== false) repeat(scope, () => runBody(block, scope));
  scope.machine.branches.maybe(() => runBody(clauseOf(block, 'else'), scope));
  return undefined;
}

function runTry(block: Block, scope: Scope): Exit {
  const tried = runBody(block, scope);
  const handlers = (block.clauses ?? []).filter(({ keyword }) => keyword === 'except');
  const caught = (handler: Block) => (): Exit => {
    const name = /\bas\s+(\w+)/.exec(headerOf(handler, scope))?.[1];
    if (name) scope.assign(name, OPAQUE);
    return runBody(handler, scope);
  };
  const onward = (): Exit => tried ?? runBody(clauseOf(block, 'else'), scope);
  const exit = handlers.length === 0 ? onward() : scope.machine.branches.firstExit([onward, ...handlers.map(caught)]);
  return runBody(clauseOf(block, 'finally'), scope) ?? exit;
}

/** Runs `body` once inside a context manager. */
function within(manager: Value, scope: Scope, body: (value: Value) => void): void {
  const { machine } = scope;
  const resume = machine.bookmark();
  let hasRun = false;
  const once = (value: Value): void => {
    if (hasRun) return;
    hasRun = true;
    resume(() => body(value));
  };
  if (manager instanceof Instance || (manager instanceof Bag && manager.own('__enter__'))) {
    once(machine.caller.invoke(attributeOf(machine, manager, '__enter__'), []));
    machine.caller.invoke(attributeOf(machine, manager, '__exit__'), [null, null, null]);
  }
  for (const option of optionsOf(manager)) if (option instanceof Manager) option.around(once);
  if (!hasRun) body(manager instanceof Manager ? OPAQUE : manager);
}

function runWith(block: Block, scope: Scope): Exit {
  const { machine } = scope;
  const header = parseExpression(withItemsAsExpression(headerOf(block, scope)), scope);
  const items = header.type === 'list' ? header.parts : [header];
  const { level } = machine.mocks;
  let exit: Exit;
  const from = (index: number): void => {
    const item = items[index];
    if (!item) {
      exit = runBody(block, scope);
      return;
    }
    const isNamed = item.type === 'binary' && item.operator === '<>';
    within(machine.evaluate(isNamed ? item.left : item, scope), scope, (value) => {
      if (isNamed) bind(item.right, value, scope);
      from(index + 1);
    });
  };
  from(0);
  machine.mocks.restore(level);
  // A manager may swallow an exception.
  return exit === 'throw' ? undefined : exit;
}

function share(keyword: string, names: string, scope: Scope): void {
  for (const name of names.match(/[^\s,\\]+/g) ?? []) {
    const cell = keyword === 'global' ? scope.module.scope.cell(name) : scope.parent?.find(name);
    if (cell) scope.cells.set(name, cell);
  }
}

function runSimple(text: string, scope: Scope): Exit {
  const [, keyword = '', rest = ''] = /^(import|from|global|nonlocal|pass|break|continue)\b(.*)$/s.exec(text) ?? [];
  if (keyword === 'break' || keyword === 'continue') return keyword;
  if (keyword === 'import' || keyword === 'from') runImport(text, scope);
  else if (keyword) share(keyword, rest, scope);
  if (keyword) return undefined;
  // Docstrings and the messages of exceptions are much of all code, and do nothing.
  if (/^raise\b(?!\s+SystemExit)/.test(text)) return 'throw';
  if (/^[ru]?("""|''')/.test(text) && /("""|''')$/.test(text)) return undefined;
  const node = scope.machine.parse(text);
  const value = scope.machine.evaluate(node, scope);
  if (node.type === 'return') scope.activation?.results.push(value);
  if (node.type === 'return') return 'return';
  return node.type === 'raise' || (value instanceof External && EXITING.test(value.name)) ? 'throw' : undefined;
}

function execute(block: Block, scope: Scope): Exit {
  const { machine, module } = scope;
  machine.site = { module, node: block };
  if (block.error && module.isEntry) return undefined;
  if (scope.isLazy && isPutOff(block, scope)) return undefined;
  switch (block.keyword) {
    case '':
      return runSimple(module.text.slice(block.start, block.end), scope);
    case 'if':
      return runFirst([block, ...(block.clauses ?? [])], scope, (clause) =>
        isTrue(evaluateText(headerOf(clause, scope), scope)),
      );
    case 'match':
      return runMatch(block, scope);
    case 'for':
      return runFor(block, scope);
    case 'while':
      return runWhile(block, scope);
    case 'try':
      return runTry(block, scope);
    case 'with':
      return runWith(block, scope);
    case 'def':
    case 'class':
      define(block, scope, runBody);
      return undefined;
    default:
      return undefined;
  }
}

export function runStatements(blocks: readonly Block[], scope: Scope): Exit {
  for (const block of blocks) {
    const exit = execute(block, scope);
    if (exit) return exit;
  }
  return undefined;
}

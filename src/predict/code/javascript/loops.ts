import { type Exit, pastLoop } from '../branches.ts';
import { listOf, truthOf, type Value } from '../values.ts';
import { keysOf } from './library/objects.ts';
import type * as Ast from './parse.ts';
import { bind } from './patterns.ts';
import type { Scope } from './scope.ts';

type Execute = (node: Ast.Node | null, scope: Scope) => Exit;
type ListLoop = Ast.ForInStatement | Ast.ForOfStatement;
type TestLoop = Ast.ForStatement | Ast.WhileStatement | Ast.DoWhileStatement;

const MAX_ROUNDS = 32;

function runOverList(node: ListLoop, outer: Scope, execute: Execute): Exit {
  const { machine } = outer;
  const source = outer.evaluate(node.right);
  const list = node.type === 'ForOfStatement' ? listOf(source) : keysOf(source);
  const round = (item: Value): Exit => {
    const scope = outer.child();
    const { left } = node;
    if (left.type !== 'VariableDeclaration') bind(left, item, scope);
    else for (const { id } of left.declarations) bind(id, item, scope, left.kind);
    return execute(node.body, scope);
  };
  for (const item of machine.rounds(list.items)) {
    let exit: Exit;
    if (list.isExact) exit = round(item);
    else machine.branches.maybe(() => round(item));
    if (exit && exit !== 'continue') return pastLoop(exit);
  }
  return undefined;
}

function runWhileTrue(node: TestLoop, scope: Scope, execute: Execute): Exit {
  const { machine } = scope;
  if (node.type === 'ForStatement') {
    if (node.init?.type === 'VariableDeclaration') execute(node.init, scope);
    else scope.evaluate(node.init);
  }
  const holds = (): boolean | undefined => (node.test ? truthOf(scope.evaluate(node.test)) : true);
  const round = (): Exit => {
    const exit = execute(node.body, scope);
    if (exit && exit !== 'continue') return exit;
    if (node.type === 'ForStatement') scope.evaluate(node.update);
    return undefined;
  };
  const isEndless = !node.test || node.test.type === 'Literal';
  let truth = node.type === 'DoWhileStatement' || holds();
  for (let count = 0; truth && !machine.isLow && count < (isEndless ? 1 : MAX_ROUNDS); count++, truth = holds()) {
    const exit = round();
    if (exit) return pastLoop(exit);
  }
  // A second round sees what the first one changed, so that a counter is no longer taken for its first value.
  if (truth !== false && machine.branches.maybe(round) && !machine.isLow) machine.branches.maybe(round);
  return undefined;
}

/** Unrolls a loop for as long as its course is known, and summarizes the rest. */
export function runLoop(node: ListLoop | TestLoop, scope: Scope, execute: Execute): Exit {
  return 'right' in node ? runOverList(node, scope, execute) : runWhileTrue(node, scope, execute);
}

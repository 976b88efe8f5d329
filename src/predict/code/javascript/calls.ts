import { OPAQUE } from '../../holes.ts';
import { CallBudget } from '../call-budget.ts';
import {
  Bag,
  type Cell,
  Choice,
  contentsOf,
  External,
  each,
  List,
  now,
  oneOf,
  optionsOf,
  taintOf,
  textOf,
  type Value,
} from '../values.ts';
import { setFields } from './classes.ts';
import { Closure } from './closure.ts';
import { callExternal } from './library/index.ts';
import { callBuiltInMethod } from './library/methods.ts';
import { Call } from './library/model.ts';
import type { Machine } from './machine.ts';
import { memberOf } from './members.ts';
import type { FunctionNode } from './parse.ts';
import { bindItems } from './patterns.ts';
import type { Site } from './scope.ts';
import { runBlock } from './statements.ts';

const MAX_DEPTH = 48;
const MAX_CONTENTS = 256;
/** How far inside an options object a callback is looked for. */
const CALLBACK_DEPTH = 3;
/** The methods that a library's base class calls on its subclasses. */
const OVERRIDES =
  /^(_(read|write|writev|transform|flush|final|construct|destroy)|run|execute|render|componentDidMount)$/;

/** Follows calls. */
export class Caller {
  readonly #machine: Machine;
  readonly #budget: CallBudget;
  readonly #later: (() => void)[] = [];
  readonly #retried = new Set<Closure>();
  #depth = 0;
  #earlyReads = 0;
  /** When the innermost callback started. */
  #callbackSince = 0;

  constructor(machine: Machine) {
    this.#machine = machine;
    this.#budget = new CallBudget(machine);
  }

  read(cell: Cell): Value {
    if (cell.pending) {
      this.#earlyReads++;
      return OPAQUE;
    }
    // A callback runs at an unknown time, when another may have flipped a flag or moved a counter.
    const isFlag = typeof cell.value !== 'string' && !(cell.value instanceof Object);
    return isFlag && cell.reassignable && cell.born < this.#callbackSince ? OPAQUE : cell.value;
  }

  call(callee: Value, args: readonly Value[], site: Site, self?: Value): Value {
    return each(callee, (target) => {
      let result: Value;
      const run = (): void => {
        const call = new Call(this.#machine, site, args, target instanceof External ? target : undefined, self);
        if (target instanceof Closure)
          result = target.fields ? this.construct(target, args, site) : this.#enter(target, call);
        else result = target instanceof External ? callExternal(target, call) : call.unfollowed();
      };
      if (callee instanceof Choice) this.#machine.branches.maybe(run);
      else run();
      return result;
    });
  }

  callMethod(receiver: Value, key: Value, args: readonly Value[], site: Site): Value {
    return each(receiver, (self) => {
      const builtIn = callBuiltInMethod(textOf(key), new Call(this.#machine, site, args, undefined, self));
      return builtIn ? builtIn.result : this.call(memberOf(this.#machine, self, key, site), args, site, self);
    });
  }

  construct(callee: Value, args: readonly Value[], site: Site): Value {
    return each(callee, (target) => {
      if (!(target instanceof Closure)) return this.call(target, args, site);
      const self = new Bag({}, optionsOf(target.prototype)[0]);
      const result = this.initialize(target, args, site, self);
      if (target.parent instanceof External && target.prototype instanceof Bag) {
        for (const [name, { value }] of target.prototype.cells)
          if (OVERRIDES.test(name)) this.callBack(value, site, { self });
      }
      return result instanceof Bag ? result : self;
    });
  }

  /** Runs a constructor on an object that exists already, as `super()` does. */
  initialize(made: Value, args: readonly Value[], site: Site, self: Value): Value {
    if (!(made instanceof Closure)) return made === undefined ? undefined : this.call(made, args, site);
    if (this.#depth >= MAX_DEPTH) return OPAQUE;
    this.#depth++;
    if (!made.node) this.initialize(made.parent, args, site, self);
    if (!this.#machine.isLow || !made.node || !this.#budget.hasFollowed(made.node))
      setFields(made.fields ?? [], self, made.scope);
    this.#depth--;
    return this.#enter(made, new Call(this.#machine, site, args, undefined, self));
  }

  /** Follows the functions in a value that code which we do not read may call, with `given` for each parameter. */
  callBack(
    value: Value,
    site: Site,
    { given = OPAQUE as Value, self = OPAQUE as Value, depth = CALLBACK_DEPTH } = {},
  ): void {
    for (const option of optionsOf(value)) {
      if (option instanceof Closure) this.#callBack(option, site, given, self);
      else if (option instanceof Bag && depth > 0 && (!this.#machine.isLow || depth === CALLBACK_DEPTH)) {
        const contents = contentsOf(option).slice(0, MAX_CONTENTS);
        this.#machine.steps += contents.length;
        for (const inner of contents) this.callBack(inner, site, { given, self: option, depth: depth - 1 });
      }
    }
  }

  /** Puts work off until the file's own code has run. */
  later(work: () => void): void {
    this.#later.push(work);
  }

  finish(): void {
    for (const work of this.#later) work();
    this.#later.length = 0;
  }

  #callBack(closure: Closure, site: Site, given: Value, self: Value): void {
    const [outer, earlyReads] = [this.#callbackSince, this.#earlyReads];
    const args = (closure.node?.params ?? []).map(() => given);
    this.#callbackSince = now();
    this.#machine.branches.maybe(() => this.call(closure, args, site, self));
    this.#callbackSince = outer;
    if (this.#earlyReads === earlyReads || this.#retried.has(closure) || this.#machine.isLow) return;
    // It used something that is declared further down, so it really runs after that.
    this.#retried.add(closure);
    this.later(() => this.#callBack(closure, site, given, self));
  }

  #enter(closure: Closure, call: Call): Value {
    const { node } = closure;
    if (!node?.body) return undefined;
    const machine = this.#machine;
    if (machine.mocks.has(closure.scope.module.path)) return OPAQUE;
    if (this.#depth >= MAX_DEPTH || !this.#budget.allows(node, call.site)) {
      if (call.self instanceof Bag) call.self.rest ??= OPAQUE;
      call.unfollowed({ depth: 0 });
      return taintOf(call.args, 0);
    }
    this.#depth++;
    const run = (): Value => this.#budget.charge(node, () => runBody(closure, node, call));
    const result = closure.scope.module === call.site.module ? run() : machine.crossing(call.site, run);
    this.#depth--;
    return result;
  }
}

function runBody(closure: Closure, node: FunctionNode, { args, self }: Call): Value {
  const isArrow = node.type === 'ArrowFunctionExpression';
  const results: Value[] = [];
  const scope = closure.scope.child({ self: isArrow ? closure.scope.activation.self : self, results });
  const list = new List(args);
  if (!isArrow) scope.declare('arguments', list);
  if (node.type === 'FunctionExpression' && node.id) scope.declare(node.id.name, closure);
  const params = node.params.filter((param) => param.type !== 'Identifier' || param.name !== 'this');
  bindItems(params, list, scope, 'const');
  if (node.body?.type !== 'BlockStatement') return scope.evaluate(node.body);
  const exit = runBlock(node.body.body, scope);
  if (node.generator) return new List(results, false);
  if (exit === undefined) results.push(undefined);
  return results.length > 0 ? oneOf(results) : OPAQUE;
}

import { OPAQUE } from '../../holes.ts';
import { CallBudget } from '../call-budget.ts';
import { Bag, Choice, External, each, List, Native, oneOf, type Single, taintOf, type Value } from '../values.ts';
import { mayAct } from './hints.ts';
import { runCommand } from './library/commands.ts';
import { callBuiltInMethod, callExternal, libraryTable } from './library/index.ts';
import { Call } from './library/model.ts';
import { applyMarks } from './library/testing.ts';
import type { Machine } from './machine.ts';
import { ancestry, attributeOf } from './members.ts';
import { type Activation, Class, Func, Instance, Manager, type Scope } from './objects.ts';
import { runStatements } from './statements.ts';
import type { Parameter } from './syntax/nodes.ts';
import { bodyOf } from './syntax/outline.ts';

/** Calls this near the entry decide what the program does, so one deep library call must not starve them. */
const SHALLOW = 4;

/** Follows calls. */
export class Caller {
  readonly #machine: Machine;
  readonly #budget: CallBudget;

  constructor(machine: Machine) {
    this.#machine = machine;
    this.#budget = new CallBudget(machine);
  }

  isModelled(name: string): boolean {
    return libraryTable().models.has(name) || Object.hasOwn(this.#machine.handlers, name);
  }

  isLibrary(name: string): boolean {
    return libraryTable().packages.has(name);
  }

  invoke(callee: Value, args: readonly Value[], keywords?: Bag): Value {
    return this.call(callee, new Call(this.#machine, new List(args), keywords));
  }

  call(callee: Value, call: Call): Value {
    if (!(callee instanceof Choice)) return this.#callSingle(callee, call);
    return each(callee, (target) => {
      let result: Value;
      this.#machine.branches.maybe(() => {
        result = this.#callSingle(target, call);
      });
      return result;
    });
  }

  callMethod(receiver: Value, name: string, call: Call): Value {
    return each(receiver, (self) => {
      const builtIn = callBuiltInMethod(self, name, call);
      return builtIn === undefined ? this.call(attributeOf(this.#machine, self, name), call) : builtIn;
    });
  }

  parametersOf({ code, scope }: Func): readonly Parameter[] {
    if ('parameters' in code) return code.parameters;
    const header = scope.module.text.slice(code.start, code.end);
    const plain = /^[\w\s]+\(([\w\s,*]*)\)\s*$/.exec(header)?.[1];
    if (plain === undefined) {
      const node = this.#machine.parse(`def _${header.slice(header.indexOf('('))}: pass`);
      return node.type === 'lambda' ? node.parameters : [];
    }
    const words = plain.match(/[\w*]+/g) ?? [];
    return words.map((word) => ({ name: word.replaceAll('*', ''), stars: word.replace(/\w+/, '') }));
  }

  /** Runs a function's body, whatever its decorators would make of the call. */
  enter(func: Func, call: Call, atYield?: Activation['atYield']): Value {
    const machine = this.#machine;
    if (!this.#isWorthFollowing(func) || !this.#budget.allows(func.code, machine.site)) return call.unfollowed();
    const activation: Activation = { func, self: call.args[0], results: [], yields: [], atYield };
    const { level } = machine.mocks;
    const patched = applyMarks(func, call);
    const hasPatches = machine.mocks.level > level;
    const result = machine.nested(() => this.#budget.charge(func.code, () => this.#run(patched, activation)));
    if (hasPatches) machine.mocks.restore(level);
    return result;
  }

  #callSingle(target: Single, call: Call): Value {
    if (target instanceof Native) return target.model(call);
    if (target instanceof External) return callExternal(call.to(target));
    if (target instanceof Class) return this.#construct(target, call);
    if (target instanceof Instance) {
      return this.#machine.nested(() => this.call(attributeOf(this.#machine, target, '__call__'), call));
    }
    if (!(target instanceof Func)) return call.unfollowed();
    if (target.marked(/click\.(command|group)$/)) return runCommand(target, call);
    if (!target.marked(/contextmanager$/)) return this.enter(target, call);
    return new Manager(target.name, (body) => this.enter(target, call, body));
  }

  #construct(type: Class, call: Call): Value {
    const self = new Instance(type);
    const hasOwn = ancestry(type).some((base) => base instanceof Class && base.scope.cells.has('__init__'));
    if (hasOwn) this.call(attributeOf(this.#machine, self, '__init__'), call);
    else fillFields(self, call);
    return self;
  }

  /** When the budget is low, what is left goes to functions near the entry and to those that name an effect. */
  #isWorthFollowing({ code, scope: { module } }: Func): boolean {
    const machine = this.#machine;
    if (!machine.isLow || module.isEntry || !('limit' in code) || this.#budget.hasEffects(code)) return true;
    const isShallow = machine.crossings.length <= SHALLOW && !machine.loader.isImportingOverBudget;
    if (isShallow && !machine.isEmpty) return true;
    if (!machine.isSpent && mayAct(module.text.slice(code.start, code.limit))) return true;
    machine.leaveOut('some Python functions were');
    return false;
  }

  #run(call: Call, activation: Activation): Value {
    const { func, results, yields } = activation;
    const { code, scope: home } = func;
    // The names in a class's body are not in scope in its methods.
    const scope = (home.owner && home.parent ? home.parent : home).child(activation);
    this.#bindParameters(func, call, scope);
    if ('parameters' in code) return this.#machine.evaluate(code.body, scope);
    const exit = runStatements(bodyOf(scope.module.text, code), scope);
    if (yields.length > 0) return new List(yields, false);
    if (exit === undefined) results.push(null);
    return results.length > 0 ? oneOf(results) : OPAQUE;
  }

  #bindParameters(func: Func, { list, keywords }: Call, scope: Scope): void {
    const positional = [...list.items];
    const named = new Map(keywords.cells);
    const isOpen = !list.isExact || keywords.rest !== undefined;
    for (const { name, stars, fallback } of this.parametersOf(func)) {
      if (stars === '*') scope.assign(name, new List(positional.splice(0), list.isExact));
      else if (stars === '**') {
        const rest = new Bag(Object.fromEntries(Array.from(named, ([key, { value }]) => [key, value])));
        rest.rest = keywords.rest;
        scope.assign(name, rest);
      } else if (named.has(name)) scope.assign(name, named.get(name)?.value);
      else if (positional.length > 0) scope.assign(name, positional.shift());
      else if (fallback && !isOpen) scope.assign(name, this.#machine.evaluate(fallback, func.scope));
      else scope.assign(name, isOpen ? taintOf([keywords.rest]) : OPAQUE);
      if (stars === '') named.delete(name);
    }
  }
}

/** Data classes and their kin take their annotated names as parameters. */
function fillFields(self: Instance, { args, keywords }: Call): void {
  const classes = ancestry(self.type).filter((type) => type instanceof Class);
  const fields = [...new Set(classes.reverse().flatMap((type) => type.fields))];
  for (const [index, name] of fields.slice(0, args.length).entries()) self.define(name, args[index]);
  for (const [name, { value }] of keywords.cells) self.define(name, value);
}

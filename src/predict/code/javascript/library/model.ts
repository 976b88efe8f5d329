import type { Context } from '../../../context.ts';
import { OPAQUE } from '../../../holes.ts';
import { Bag, type External, isPlainObject, List, optionsOf, textOf, type Value } from '../../values.ts';
import { Closure } from '../closure.ts';
import type { Machine } from '../machine.ts';
import type { Site } from '../scope.ts';

/** What a function of the runtime or of a library does, and what it returns. */
export type Model = (call: Call) => Value;

/** Keyed as `tableOf` expects. */
export type Models = Readonly<Record<string, Model>>;

export class Call {
  readonly machine: Machine;
  readonly site: Site;
  readonly args: readonly Value[];
  readonly callee: External | undefined;
  readonly self: Value;
  #cx: Context | undefined;

  constructor(machine: Machine, site: Site, args: readonly Value[], callee: External | undefined, self: Value) {
    this.machine = machine;
    this.site = site;
    this.args = args;
    this.callee = callee;
    this.self = self;
  }

  /** The context at this call's line. */
  get cx(): Context {
    this.#cx ??= this.machine.contextAt(this.site);
    return this.#cx;
  }

  /** The last part of the callee's name. */
  get method(): string {
    return this.callee?.name.split('.').at(-1) ?? '';
  }

  /** The last argument that is an object. */
  get options(): Bag | undefined {
    return this.args.flatMap(optionsOf).findLast(isPlainObject);
  }

  text(index: number): string {
    return textOf(this.args[index]);
  }

  invoke(callee: Value, args: readonly Value[], self?: Value): Value {
    return this.machine.caller.call(callee, args, this.site, self);
  }

  /** Follows the callbacks among the arguments, with `given` for each of their parameters. */
  callBack(given: Value = OPAQUE, depth?: number): void {
    for (const arg of this.args) this.machine.caller.callBack(arg, this.site, { given, depth });
  }

  /** Hands a result to a callback in Node's style, and returns it as the other styles do. */
  deliver(result: Value): Value {
    const callback = this.args.at(-1);
    if (callback instanceof Closure) this.machine.branches.maybe(() => this.invoke(callback, [OPAQUE, result, OPAQUE]));
    return result;
  }

  /** Code that we do not read may call what it is given, and may add to it. */
  unfollowed({ depth }: { depth?: number } = {}): string {
    this.callBack(OPAQUE, depth);
    for (const arg of this.args) {
      if (arg instanceof List) arg.isExact &&= arg.items.length > 0;
      if (arg instanceof List && arg.items.length === 0) arg.items.push(OPAQUE);
      else if (arg instanceof Bag && !(arg instanceof List)) arg.rest ??= OPAQUE;
    }
    return OPAQUE;
  }
}

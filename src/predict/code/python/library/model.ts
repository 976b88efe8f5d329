import type { Context } from '../../../context.ts';
import { OPAQUE } from '../../../holes.ts';
import { asPath } from '../../files.ts';
import { Bag, type External, List, Native, optionsOf, taintOf, textOf, textsOf, type Value } from '../../values.ts';
import type { Machine } from '../machine.ts';
import { Func, isDict, type Scope } from '../objects.ts';

/** What a function of the standard library or of a package does, and what it returns. */
export type Model = (call: Call) => Value;

/** Keyed as `tableOf` expects. */
export type Models = Readonly<Record<string, Model>>;

export class Call {
  readonly machine: Machine;
  /** The positional arguments. */
  readonly list: List;
  readonly keywords: Bag;
  readonly callee: External | undefined;
  /** Where the call is made, for the built-in functions that look there. */
  scope: Scope | undefined;
  #cx: Context | undefined;

  constructor(machine: Machine, list: List, keywords = new Bag(), callee?: External) {
    this.machine = machine;
    this.list = list;
    this.keywords = keywords;
    this.callee = callee;
  }

  get args(): Value[] {
    return this.list.items;
  }

  /** The context at this call's line. */
  get cx(): Context {
    this.#cx ??= this.machine.here;
    return this.#cx;
  }

  get name(): string {
    return this.callee?.name ?? '';
  }

  /** The last part of the callee's name. */
  get method(): string {
    return this.name.slice(this.name.lastIndexOf('.') + 1);
  }

  /** The argument at this position, or with one of these names. Undefined if it is left out or None. */
  arg(index: number, ...names: readonly string[]): Value {
    return this.keyword(...names) ?? this.args[index] ?? undefined;
  }

  keyword(...names: readonly string[]): Value {
    return names.map((name) => this.keywords.own(name) ?? undefined).find((value) => value !== undefined);
  }

  text(index: number, ...names: readonly string[]): string {
    return textOf(this.arg(index, ...names));
  }

  /** Each path that an argument may be. */
  paths(index: number, ...names: readonly string[]): string[] {
    const value = this.arg(index, ...names);
    return value === undefined ? [] : textsOf(value).map(asPath);
  }

  in(scope: Scope | undefined): Call {
    this.scope = scope;
    return this;
  }

  to(callee: External): Call {
    return new Call(this.machine, this.list, this.keywords, callee).in(this.scope);
  }

  /** The same call with more arguments in front. */
  after(first: readonly Value[]): Call {
    return new Call(this.machine, new List([...first, ...this.args], this.list.isExact), this.keywords, this.callee);
  }

  forward(callee: Value, first: readonly Value[]): Value {
    return this.machine.caller.call(callee, this.after(first));
  }

  /** Code that we do not read may call what it is given, and may add to it. */
  unfollowed(): string {
    const { machine } = this;
    const given = [...this.args, ...Array.from(this.keywords.cells.values(), ({ value }) => value)];
    for (const value of given.flatMap(optionsOf)) {
      if (value instanceof Func || value instanceof Native) {
        machine.branches.maybe(() =>
          machine.nested(() => machine.caller.call(value, new Call(machine, new List([], false)))),
        );
      } else if (value instanceof List && value.items.length === 0) {
        value.items.push(OPAQUE);
        value.isExact = false;
      } else if (isDict(value) && !value.parent) value.rest ??= OPAQUE;
    }
    return OPAQUE;
  }

  /** An unknown result with the taints of the arguments. */
  get taint(): string {
    return taintOf([...this.args, this.keywords]);
  }
}

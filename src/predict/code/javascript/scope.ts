import { type Cell, now, type Single, type Value } from '../values.ts';
import type { Machine } from './machine.ts';
import type { Module } from './modules.ts';
import type { Node } from './parse.ts';

/** One call of a function, or the run of a module. */
export interface Activation {
  readonly self: Value;
  readonly results: Value[];
}

/** A place in the code. */
export interface Site {
  readonly module: Module;
  readonly node: Pick<Node, 'start' | 'end'>;
}

export class Scope {
  readonly machine: Machine;
  readonly module: Module;
  readonly activation: Activation;
  /** The class that `super` means. */
  base: Single;
  readonly #parent: Scope | undefined;
  /** The scope that `var` declares in. */
  readonly #function: Scope;
  #cells: Map<string, Cell> | undefined;

  constructor(machine: Machine, module: Module, activation: Activation, parent?: Scope) {
    this.machine = machine;
    this.module = module;
    this.activation = activation;
    this.base = parent?.base;
    this.#parent = parent;
    this.#function = parent?.activation === activation ? parent.#function : this;
  }

  child(activation = this.activation): Scope {
    return new Scope(this.machine, this.module, activation, this);
  }

  find(name: string): Cell | undefined {
    for (let at: Scope | undefined = this; at; at = at.#parent) {
      const cell = at.#cells?.get(name);
      if (cell) return cell;
    }
    return undefined;
  }

  share(name: string, cell: Cell): Cell {
    this.#cells ??= new Map();
    this.#cells.set(name, cell);
    return cell;
  }

  /** Makes a name exist before its declaration runs. */
  reserve(name: string, kind = 'const'): Cell {
    const owner = kind === 'var' ? this.#function : this;
    const reassignable = kind !== 'const';
    return owner.#cells?.get(name) ?? owner.share(name, { value: undefined, born: now(), pending: true, reassignable });
  }

  declare(name: string, value: Value, kind = 'const'): void {
    this.machine.branches.assign(this.reserve(name, kind), value);
  }

  evaluate(node: Node | null | undefined): Value {
    return node ? this.machine.evaluate(node, this) : undefined;
  }

  site(node: Site['node']): Site {
    return { module: this.module, node };
  }
}

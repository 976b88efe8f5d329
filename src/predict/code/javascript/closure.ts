import { Bag, Definition, type Value } from '../values.ts';
import type { FunctionNode, PropertyDefinition } from './parse.ts';
import type { Scope } from './scope.ts';

/** A function or a class in the code that is read. */
export class Closure extends Definition {
  /** Undefined for a class without a constructor. */
  readonly node: FunctionNode | undefined;
  readonly scope: Scope;
  /** Set for a class. */
  fields: readonly PropertyDefinition[] | undefined;
  isGetter = false;

  constructor(node: FunctionNode | undefined, scope: Scope) {
    super();
    this.node = node;
    this.scope = scope;
  }

  get prototype(): Value {
    return (this.cells.get('prototype') ?? this.define('prototype', new Bag())).value;
  }
}

export interface Parameter {
  readonly name: string;
  /** `*`, `**` or empty. */
  readonly stars: string;
  readonly fallback?: Node;
}

/** `for target in value`, or without a target `if value`. */
export interface Clause {
  readonly target?: Node;
  readonly value: Node;
}

/** An expression or a simple statement. Tuples and sets are lists. */
export type Node =
  | { readonly type: 'constant'; readonly value: string | number | boolean | null }
  | { readonly type: 'name'; readonly name: string }
  | { readonly type: 'text' | 'list' | 'unknown' | 'delete'; readonly parts: readonly Node[] }
  | { readonly type: 'attribute'; readonly object: Node; readonly name: string }
  | { readonly type: 'index'; readonly object: Node; readonly key: Node }
  | { readonly type: 'slice'; readonly object: Node; readonly bounds: readonly (Node | undefined)[] }
  | { readonly type: 'call'; readonly callee: Node; readonly parts: readonly Node[] }
  | { readonly type: 'star' | 'yield' | 'return' | 'raise' | 'formatted'; readonly value: Node }
  /** `key: value` in a dictionary, `key=value` in a call, or without a key `**value`. */
  | { readonly type: 'entry'; readonly key?: Node; readonly value: Node }
  | { readonly type: 'dict'; readonly parts: readonly Node[] }
  | { readonly type: 'comprehension'; readonly element: Node; readonly clauses: readonly Clause[] }
  | { readonly type: 'binary' | 'update'; readonly operator: string; readonly left: Node; readonly right: Node }
  | { readonly type: 'unary'; readonly operator: string; readonly value: Node }
  | { readonly type: 'conditional'; readonly test: Node; readonly yes: Node; readonly no: Node }
  | { readonly type: 'lambda'; readonly parameters: readonly Parameter[]; readonly body: Node }
  | { readonly type: 'assign'; readonly targets: readonly Node[]; readonly value: Node };

export type NodeOf<Type extends Node['type']> = Node & { readonly type: Type };

export const UNKNOWN: Node = { type: 'unknown', parts: [] };

export const constant = (value: string | number | boolean | null): Node => ({ type: 'constant', value });

import { anyOf } from '../holes.ts';
import type { Function as FunctionNode, Script } from './parse.ts';

/** More possible values than this become one with a hole in it. */
const MAX_VALUES = 8;

export interface Definition {
  readonly body: FunctionNode['body'];
  readonly script: Script;
}

/** Unset, a string, an array or a function. */
export type Value = undefined | string | readonly string[] | Definition;

/** Each value that a name may have here, one for each way of getting here. */
export interface Slot {
  readonly values: readonly Value[];
  /** Whether it rests on a variable being unset, which the hook cannot know for sure. */
  readonly guessed?: boolean;
}

export type Changes = ReadonlyMap<string, Slot>;

export const isList = (value: Value): value is readonly string[] => Array.isArray(value);
export const isDefinition = (value: Value): value is Definition => typeof value === 'object' && !isList(value);
export const itemsOf = (value: Value): readonly string[] =>
  isList(value) ? value : typeof value === 'string' ? [value] : [];

export function isSame(a: Value, b: Value): boolean {
  if (isDefinition(a) && isDefinition(b)) return a.body === b.body;
  return a === b || (isList(a) && isList(b) && a.length === b.length && a.every((item, index) => item === b[index]));
}

/** One value that stands for all of them. */
export function merged(values: readonly Value[]): Value {
  if (values.some(isDefinition)) return values.findLast(isDefinition);
  if (!values.some(isList)) return anyOf(values.map((value) => itemsOf(value)[0] ?? ''));
  // Twice, because text joined to a list attaches only to its first or last item.
  const item = anyOf(values.flatMap(itemsOf));
  return [item, item];
}

export function union(slots: readonly Slot[]): Slot {
  const values: Value[] = [];
  for (const value of slots.flatMap((slot) => slot.values)) {
    if (values.length > MAX_VALUES || !values.some((other) => isSame(value, other))) values.push(value);
  }
  return {
    values: values.length > MAX_VALUES ? [merged(values)] : values,
    guessed: slots.some((slot) => slot.guessed),
  };
}

/** The changes made on one path through a script, over those made before it forked. Forking copies nothing. */
export class Scope {
  readonly parent: Scope | undefined;
  readonly changes = new Map<string, Slot>();

  constructor(parent?: Scope) {
    this.parent = parent;
  }

  get(name: string): Slot | undefined {
    let slot: Slot | undefined;
    for (let scope: Scope | undefined = this; scope && !slot; scope = scope.parent) slot = scope.changes.get(name);
    return slot;
  }

  /** Everything that changed since `ancestor` forked. */
  since(ancestor: Scope): Changes {
    const changes = new Map<string, Slot>();
    for (let scope: Scope | undefined = this; scope && scope !== ancestor; scope = scope.parent) {
      for (const [name, slot] of scope.changes) if (!changes.has(name)) changes.set(name, slot);
    }
    return changes;
  }

  /** Takes in the paths that forked from here. `inherited` gives a name that no scope has set. */
  join(paths: readonly Changes[], inherited: (name: string) => Slot): void {
    const [only] = paths;
    if (only && paths.length === 1) {
      for (const [name, slot] of only) this.changes.set(name, slot);
      return;
    }
    for (const name of new Set(paths.flatMap((changes) => [...changes.keys()]))) {
      this.changes.set(name, union(paths.map((changes) => changes.get(name) ?? this.get(name) ?? inherited(name))));
    }
  }
}

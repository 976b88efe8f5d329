import type { Assignment } from './assignments.ts';
import { BUILT_IN_SUFFIXES } from './built-in.ts';
import type { Place } from './make.ts';
import { wordsOf } from './syntax.ts';
import type { Slot } from './variables.ts';

export interface RecipeLine {
  readonly text: string;
  readonly place: Place | undefined;
  readonly isCertain: boolean;
}

export interface Rule {
  readonly targets: readonly string[];
  /** Expanded once, with the order-only ones after a `|`. */
  readonly prerequisites: string;
  readonly recipe: RecipeLine[];
  readonly place: Place | undefined;
  readonly isCertain: boolean;
  readonly isDoubleColon?: boolean;
  /** What the targets of a static pattern rule are matched with. */
  readonly targetPattern?: string | undefined;
  /** It comes after `.SECONDEXPANSION`. */
  readonly expandsTwice?: boolean;
}

/** An assignment for a target or a pattern. */
export interface Specific {
  readonly name: string;
  readonly assignment: Assignment;
  /** The value, if it was settled as the line was read. */
  readonly slot: Slot | undefined;
  readonly isCertain: boolean;
}

export function addTo<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** What the makefiles say about targets. */
export class Rules {
  readonly explicit = new Map<string, Rule[]>();
  readonly patterns: Rule[] = [];
  readonly targetVariables = new Map<string, Specific[]>();
  readonly patternVariables = new Map<string, Specific[]>();
  /** The prerequisites of each special target, such as `.PHONY`, that has been named. */
  readonly special = new Map<string, Set<string>>([['.SUFFIXES', new Set(wordsOf(BUILT_IN_SUFFIXES))]]);
  /** The names that are a prerequisite of an explicit rule. */
  readonly mentioned = new Set<string>();
  searchPaths: { readonly pattern: string; readonly directories: readonly string[] }[] = [];

  isMarked(special: string, name: string): boolean {
    return this.special.get(special)?.has(name) ?? false;
  }

  mark(special: string, names: readonly string[]): void {
    const isReset = special === '.SUFFIXES' && names.length === 0;
    const marked = (!isReset && this.special.get(special)) || new Set();
    for (const name of names) marked.add(name);
    this.special.set(special, marked);
  }
}

import { derived } from '../holes.ts';

export type Source =
  'default' | 'environment' | 'file' | 'environment override' | 'command line' | 'override' | 'automatic';

export interface Variable {
  readonly text: string;
  /** Whether the text is expanded at each use. */
  readonly recursive: boolean;
  readonly origin: Source;
}

/** Each definition that a name may have, given the conditions that could not be decided. */
export type Slot = readonly (Variable | undefined)[];

/** The variables of a target, a loop or a call, which hide those further out. */
export interface Scope {
  readonly parent: Scope | undefined;
  readonly slots: Map<string, Slot>;
  /** True for a name that recipes get in their environment, and false for one that they must not. */
  readonly exports?: Map<string, boolean>;
}

const FEW_VALUES = 4;
const MAX_VALUES = 16;

export const simple = (text: string, origin: Source): Slot => [{ text, recursive: false, origin }];

export function automaticScope(parent: Scope | undefined, values: Iterable<readonly [string, string]>): Scope {
  return { parent, slots: new Map(Array.from(values, ([name, text]) => [name, simple(text, 'automatic')])) };
}

/** Drops repeats. Among many values, one that another only adds words to is dropped too, and then a hole stands in. */
export function narrowed(slot: Slot): Slot {
  if (slot.length === 1) return slot;
  const distinct = slot.filter((value, at) => slot.findIndex((other) => other?.text === value?.text) === at);
  if (distinct.length <= FEW_VALUES) return distinct;
  const longest = distinct.filter((value) => !distinct.some((other) => other?.text.startsWith(`${value?.text} `)));
  if (longest.length <= MAX_VALUES) return longest;
  const rest = longest.splice(MAX_VALUES - 1).map((value) => value?.text ?? '');
  return [...longest, ...simple(derived(...rest), 'file')];
}

/** What the names that an arm has changed held before it, or hold after it. */
export type Changes = Map<string, Slot | undefined>;

/** The global variables. The arms of an undecided conditional each start from the same values, and are then merged. */
export class Variables {
  readonly slots = new Map<string, Slot>();
  readonly exports = new Map<string, boolean>();
  exportsAll = false;
  readonly #arms: Changes[] = [];
  readonly #inherited: (name: string) => Slot;

  constructor(inherited: (name: string) => Slot) {
    this.#inherited = inherited;
  }

  get inArm(): boolean {
    return this.#arms.length > 0;
  }

  get(name: string): Slot {
    return this.slots.get(name) ?? this.#inherited(name);
  }

  set(name: string, slot: Slot): void {
    const before = this.#arms.at(-1);
    if (before && !before.has(name)) before.set(name, this.slots.get(name));
    this.slots.set(name, slot);
  }

  enterArm(): void {
    this.#arms.push(new Map());
  }

  /** Undoes the arm's changes, and returns them. */
  leaveArm(): Changes {
    const after: Changes = new Map();
    for (const [name, before] of this.#arms.pop() ?? []) {
      after.set(name, this.slots.get(name));
      if (before) this.slots.set(name, before);
      else this.slots.delete(name);
    }
    return after;
  }

  /** Any one of these arms was taken. */
  merge(arms: readonly Changes[]): void {
    for (const name of new Set(arms.flatMap((arm) => [...arm.keys()]))) {
      this.set(name, narrowed(arms.flatMap((arm) => arm.get(name) ?? this.get(name))));
    }
  }

  /** Runs `work`, whose changes may or may not happen. */
  maybe(work: () => void): void {
    this.enterArm();
    work();
    this.merge([this.leaveArm(), new Map()]);
  }
}

import { type Cell, now, oneOf, type Value } from './values.ts';

/** How every way through a statement leaves it, if none reaches its end. */
export type Exit = 'break' | 'continue' | 'return' | 'throw' | undefined;

/** The least final comes first. */
const EXITS: readonly Exit[] = [undefined, 'continue', 'break', 'return', 'throw'];

export const pastLoop = (exit: Exit): Exit => (exit === 'return' || exit === 'throw' ? exit : undefined);

interface Journal {
  readonly since: number;
  /** What the cells from outside the branch held before it. */
  readonly before: Map<Cell, Value>;
}

/** Follows code that may not run. Afterwards each variable holds whatever any way through may have left in it. */
export class Branches {
  #journal: Journal | undefined;

  get isCertain(): boolean {
    return this.#journal === undefined;
  }

  /** Whether a change to this cell or object may be skipped while the thing itself lives on. */
  isOutside({ born }: { readonly born: number }): boolean {
    return this.#journal !== undefined && born < this.#journal.since;
  }

  assign(cell: Cell, value: Value): void {
    const before = this.#journal?.before;
    if (!cell.pending && this.isOutside(cell) && !before?.has(cell)) before?.set(cell, cell.value);
    cell.value = value;
    cell.pending = false;
  }

  /** Exactly one of the ways is taken. One that returns false does not go on, and leaves nothing behind. */
  either(ways: readonly (() => unknown)[]): void {
    const outcomes = ways.map((way) => this.#attempt(way));
    const onward = outcomes.some(({ goesOn }) => goesOn) ? outcomes.filter(({ goesOn }) => goesOn) : outcomes;
    for (const cell of new Set(onward.flatMap(({ after }) => [...after.keys()]))) {
      this.assign(cell, oneOf(onward.map(({ after }) => (after.has(cell) ? after.get(cell) : cell.value))));
    }
  }

  /** As `either`, for statements. Returns the least final of their exits. */
  firstExit(ways: readonly (() => Exit)[]): Exit {
    const exits = new Set<Exit>();
    const recorded = (way: () => Exit) => (): boolean => {
      const exit = way();
      exits.add(exit);
      return exit !== 'throw';
    };
    this.either(ways.map(recorded));
    return EXITS.find((exit) => exits.has(exit));
  }

  /** Returns whether the work changed anything outside itself. */
  maybe(work: () => void): boolean {
    const { after } = this.#attempt(work);
    for (const [cell, value] of after) this.assign(cell, oneOf([cell.value, value]));
    return after.size > 0;
  }

  #attempt(work: () => unknown): { goesOn: boolean; after: Map<Cell, Value> } {
    const outer = this.#journal;
    const before = new Map<Cell, Value>();
    this.#journal = { since: now(), before };
    const goesOn = work() !== false;
    this.#journal = outer;
    const after = new Map<Cell, Value>();
    for (const [cell, value] of before) {
      if (cell.value !== value) after.set(cell, cell.value);
      cell.value = value;
    }
    return { goesOn, after };
  }
}

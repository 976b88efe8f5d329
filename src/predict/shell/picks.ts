import { merged, type Value } from './scope.ts';

/** Combinations of values that are followed one by one for a command. The rest are followed as one, with holes. */
const MAX_WAYS = 8;

/** Walks through the combinations of values that one command's variables may have, one combination a run. */
export class Picks {
  readonly #choices: { index: number; count: number }[] = [];
  #made = new Map<readonly Value[], Value>();
  #ways = 1;
  #merging: boolean;

  constructor(merging: boolean) {
    this.#merging = merging;
  }

  /** The same list gives the same value throughout a run. */
  pick(values: readonly Value[]): Value {
    if (this.#merging) return merged(values);
    if (!this.#made.has(values)) {
      const choice = this.#choices[this.#made.size] ?? { index: 0, count: values.length };
      this.#choices[this.#made.size] = choice;
      this.#made.set(values, values[choice.index % values.length]);
    }
    return this.#made.get(values);
  }

  /** Moves to the next combination. False when there is none. */
  advance(): boolean {
    if (this.#merging) return false;
    for (let last = this.#choices.at(-1); last; last = this.#choices.at(-1)) {
      if (++last.index < last.count) {
        this.#made = new Map();
        this.#merging = ++this.#ways > MAX_WAYS;
        return true;
      }
      this.#choices.pop();
    }
    return false;
  }
}

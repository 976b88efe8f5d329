const MAX_WAYS = 24;

/** Which option to take at the nth choice of a run. The first is taken wherever it says nothing. */
type Plan = ReadonlyMap<number, number>;

interface Way {
  readonly plan: Plan;
  readonly taken: Map<readonly unknown[], number>;
  readonly outer: Way | undefined;
}

/** The plans that differ from this way at one choice after its last planned one. */
function* branchesOf({ plan, taken }: Way): Generator<Plan> {
  const planned = Math.max(-1, ...plan.keys());
  for (const [at, options] of [...taken.keys()].entries()) {
    for (let option = 1; at > planned && option < options.length; option++) yield new Map(plan).set(at, option);
  }
}

/** Runs one statement or recipe again for each value that the variables in it may have. */
export class Choices {
  #way: Way | undefined;
  readonly #onOverflow: () => void;

  constructor(onOverflow: () => void) {
    this.#onOverflow = onOverflow;
  }

  /** Whether what is running now depends on a choice. */
  get isGuessing(): boolean {
    for (let way = this.#way; way; way = way.outer) if (way.taken.size > 0) return true;
    return false;
  }

  /** One of the options, and the same one whenever this run is given the same array. */
  pick<T>(options: readonly T[]): T {
    if (options.length === 1 || !this.#way) return options[0] as T;
    for (let way: Way | undefined = this.#way; way; way = way.outer) {
      const earlier = way.taken.get(options);
      if (earlier !== undefined) return options[earlier] as T;
    }
    const { plan, taken } = this.#way;
    const option = Math.min(plan.get(taken.size) ?? 0, options.length - 1);
    taken.set(options, option);
    return options[option] as T;
  }

  /** Each result that `compute` may give. Single options are tried before their combinations. */
  collect<T>(compute: () => T): T[] {
    const outer = this.#way;
    const plans: Plan[] = [new Map()];
    const results = new Set<T>();
    for (const plan of plans) {
      const way: Way = { plan, taken: new Map(), outer };
      this.#way = way;
      results.add(compute());
      for (const branch of branchesOf(way)) {
        if (plans.length === MAX_WAYS) {
          this.#onOverflow();
          break;
        }
        plans.push(branch);
      }
    }
    this.#way = outer;
    return [...results];
  }
}

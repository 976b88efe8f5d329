import { Picks } from './picks.ts';
import { type Changes, Scope, type Slot, type Value } from './scope.ts';

/** Whether a command succeeded. Undefined when it may go either way. */
export type Status = boolean | undefined;

export type Jump = 'exit' | 'return' | 'break' | 'continue';

interface Arrival {
  readonly changes: Changes;
  readonly status: Status;
}

/** Where a jump lands. */
interface Landing {
  readonly jump: Jump;
  readonly scope: Scope;
  readonly arrivals: Arrival[];
  /** The only names that outlive it, for a subshell. */
  readonly keeps?: readonly string[];
}

/** Follows every path through a script that may be taken, and joins what they know where they meet again. */
export class Paths {
  scope = new Scope();
  /** False after a jump, until it lands. */
  live = true;
  #forks = 0;
  #picks = new Picks(true);
  readonly #landings: Landing[] = [];
  readonly #inherited: (name: string) => Slot;

  constructor(inherited: (name: string) => Slot) {
    this.#inherited = inherited;
  }

  /** Whether the current path is sure to be taken. */
  get certain(): boolean {
    return this.#forks === 0;
  }

  /** Follows each of several paths, of which one will be taken. */
  either(ways: readonly (() => Status)[]): Status {
    if (ways.length === 1) return ways[0]?.();
    const arrivals: Arrival[] = [];
    for (const way of ways) this.#follow(way, arrivals, 1);
    return this.#join(arrivals);
  }

  /** Runs a command once for each combination of values that it `pick`s. */
  eachWay(run: () => Status, { merging = false } = {}): Status {
    const outer = this.#picks;
    const picks = new Picks(merging);
    const arrivals: Arrival[] = [];
    do {
      this.#picks = picks;
      this.#follow(run, arrivals, 0);
    } while (picks.advance());
    this.#picks = outer;
    return this.#join(arrivals);
  }

  pick(values: readonly Value[]): Value {
    if (values.length <= 1) return values[0];
    this.#forks++;
    return this.#picks.pick(values);
  }

  /** Runs `body` as the place where `jump` lands. `wasTaken` learns whether any path jumped. */
  landing(jump: Jump, body: (wasTaken: () => boolean) => Status, keeps?: readonly string[]): Status {
    const landing: Landing = { jump, scope: this.scope, arrivals: [], keeps };
    const forks = this.#forks;
    this.#landings.push(landing);
    this.scope = new Scope(landing.scope);
    const status = body(() => landing.arrivals.length > 0);
    if (this.live) this.#arrive(landing, status);
    this.#landings.pop();
    this.scope = landing.scope;
    this.#forks = forks;
    return this.#join(landing.arrivals);
  }

  /** `levels` counts loops outward. A jump with nowhere to land does nothing, or ends the subshell that it is in. */
  jump(jump: Jump, status: Status, levels = 1): void {
    const subshell = this.#landings.findLastIndex((landing) => landing.jump === 'exit');
    const reachable = this.#landings.slice(subshell).filter((landing) => landing.jump === jump);
    const target =
      reachable.at(-Math.min(levels, reachable.length)) ??
      (jump === 'return' && this.#landings.some((landing) => landing.jump === jump)
        ? this.#landings[subshell]
        : undefined);
    if (!target) return;
    this.#arrive(target, status);
    this.live = false;
  }

  #arrive({ scope, arrivals, keeps }: Landing, status: Status): void {
    const kept = keeps?.map((name) => [name, this.scope.get(name) ?? this.#inherited(name)] as const);
    arrivals.push({ changes: kept ? new Map(kept) : this.scope.since(scope), status });
  }

  #follow(way: () => Status, arrivals: Arrival[], forks: number): void {
    const [parent, before] = [this.scope, this.#forks];
    this.scope = new Scope(parent);
    this.live = true;
    this.#forks += forks;
    const status = way();
    if (this.live) arrivals.push({ changes: this.scope.changes, status });
    this.scope = parent;
    this.#forks = before;
  }

  #join(arrivals: readonly Arrival[]): Status {
    this.live = arrivals.length > 0;
    this.scope.join(
      arrivals.map(({ changes }) => changes),
      this.#inherited,
    );
    const status = arrivals[0]?.status;
    return arrivals.every((arrival) => arrival.status === status) ? status : undefined;
  }
}

export const LIMITS = {
  /** Commands followed for one request. */
  steps: 1_000_000,
  /** Programs started by programs. */
  depth: 100,
  findings: 50_000,
  /** Characters in one piece of code. */
  code: 8 * 1024 * 1024,
  deadlineMs: 5000,
} as const;

/** Past this many steps, loops and alternatives are summarized, so that a long script still ends within the budget. */
const GENEROUS_STEPS = 50_000;

/** Ends a prediction. What was found so far is kept, beside a blocking unknown. */
export class Exhausted extends Error {}

export class Budget {
  #steps = 0;
  readonly #deadlineMs: number;
  readonly #endsAt: number;

  constructor(deadlineMs: number = LIMITS.deadlineMs) {
    this.#deadlineMs = deadlineMs;
    this.#endsAt = Date.now() + deadlineMs;
  }

  spend(): void {
    if (++this.#steps > LIMITS.steps) throw new Exhausted(`it has over ${LIMITS.steps} steps`);
    if (Date.now() > this.#endsAt) throw new Exhausted(`following it took over ${this.#deadlineMs} ms`);
  }

  get isLow(): boolean {
    return this.#steps > GENEROUS_STEPS;
  }
}

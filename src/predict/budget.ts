import { runInThisContext } from 'node:vm';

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

/** How long after the deadline work that never counts a step is stopped from outside. */
const GRACE_MS = 250;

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
    if (Date.now() > this.#endsAt) throw this.#late();
  }

  /** Holds `work` to the deadline even inside a parser, or a project's regular expression that backtracks. */
  enforce(work: () => void): void {
    // A script with a timeout can reach only globals.
    Object.assign(globalThis, { effectboundWork: work });
    try {
      runInThisContext('effectboundWork()', {
        timeout: Math.max(0, this.#deadlineMs) + GRACE_MS,
        displayErrors: false,
      });
    } catch (error) {
      throw (error as NodeJS.ErrnoException)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? this.#late() : error;
    }
  }

  get isLow(): boolean {
    return this.#steps > GENEROUS_STEPS;
  }

  #late(): Exhausted {
    return new Exhausted(`following it took over ${this.#deadlineMs} ms`);
  }
}

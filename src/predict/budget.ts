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

/** Past this many steps beyond one pass over the code, loops and alternatives are summarized. */
const GENEROUS_STEPS = 10_000;
/** They are also summarized once this share of the time has gone, so that a busy machine does not cause an ask. */
const GENEROUS_TIME = 0.3;

/** How long after the deadline work that never counts a step is stopped from outside. */
const GRACE_MS = 250;

/** Ends a prediction. What was found so far is kept, beside a blocking unknown. */
export class Exhausted extends Error {}

export class Budget {
  #steps = 0;
  #generousSteps = GENEROUS_STEPS;
  #isShortOfTime = false;
  readonly #deadlineMs: number;
  readonly #endsAt: number;

  constructor(deadlineMs: number = LIMITS.deadlineMs) {
    this.#deadlineMs = deadlineMs;
    this.#endsAt = Date.now() + deadlineMs;
  }

  spend(): void {
    if (++this.#steps > LIMITS.steps) throw new Exhausted(`it has over ${LIMITS.steps} steps`);
    const left = this.#endsAt - Date.now();
    if (left < 0) throw this.#late();
    this.#isShortOfTime = left < this.#deadlineMs * (1 - GENEROUS_TIME);
  }

  /** Allows for one pass over code that has not been seen before. */
  allow(steps: number): void {
    this.#generousSteps += steps;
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
    return this.#steps > this.#generousSteps || this.#isShortOfTime;
  }

  /** Work that is only a sample, such as the rest of a test suite, is left out from here on. */
  get isNearlyOut(): boolean {
    return this.#endsAt - Date.now() < this.#deadlineMs / 2;
  }

  #late(): Exhausted {
    return new Exhausted(`following it took over ${this.#deadlineMs} ms`);
  }
}

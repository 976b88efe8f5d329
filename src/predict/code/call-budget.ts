import type { Place, Reader } from './reader.ts';

const MAX_RECURSION = 2;
/** The steps that all calls of one function may take before further ones are skipped, unless it has effects. */
const STEPS_WITHOUT_EFFECTS = 2000;

interface Usage {
  active: number;
  steps: number;
  hasEffects: boolean;
}

/** Decides how often each function is followed. A function is known by its syntax node. */
export class CallBudget {
  readonly #reader: Reader;
  readonly #usage = new Map<object, Usage>();

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  hasFollowed(node: object): boolean {
    return this.#usage.has(node);
  }

  hasEffects(node: object): boolean {
    return this.#usage.get(node)?.hasEffects ?? false;
  }

  allows(node: object, site: Place): boolean {
    const reader = this.#reader;
    const usage = this.#usage.get(node);
    if (!usage) return true;
    if (usage.active >= MAX_RECURSION) return false;
    if (!usage.hasEffects) return !reader.isLow && usage.steps <= STEPS_WITHOUT_EFFECTS;
    if (reader.isEmpty) reader.contextAt(site).unknown('BUDGET', 'later calls of a function were not followed', false);
    return !reader.isEmpty;
  }

  charge<T>(node: object, call: () => T): T {
    const usage = this.#usage.get(node) ?? { active: 0, steps: 0, hasEffects: false };
    this.#usage.set(node, usage);
    const { steps, effects } = this.#reader;
    usage.active++;
    const result = call();
    usage.active--;
    usage.steps += this.#reader.steps - steps + 1;
    usage.hasEffects ||= this.#reader.effects > effects;
    return result;
  }
}

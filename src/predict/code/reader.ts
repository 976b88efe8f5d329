import type { Context } from '../context.ts';
import { isKnown } from '../holes.ts';
import { Branches } from './branches.ts';
import { Bag, type Cell, External, now, oneOf, textOf, type Value } from './values.ts';

/** Past this many expressions, no loop is unrolled and no function is followed twice, so time stays linear. */
const GENEROUS_STEPS = 150_000;
const STEPS_BETWEEN_CLOCK_CHECKS = 256;
const MAX_ROUNDS = 256;

/** A file of code, or code that was given inline. */
export interface Source {
  readonly path: string;
  readonly text: string;
  readonly isInline: boolean;
  readonly parsed: { lineAt(offset: number): number };
}

/** A place in the code. */
export interface Place {
  readonly module: Source;
  readonly node: { readonly start: number; readonly end: number };
}

/** What following one process takes, in any language. */
export class Reader {
  readonly cx: Context;
  readonly args: readonly string[];
  readonly branches = new Branches();
  /** The environment. Its own properties are what the code has changed. */
  readonly env = new Bag({}, new External('environment'));
  /** The variables that the code has loaded from `.env` files. */
  readonly loaded: Record<string, string> = {};
  readonly cwd: Cell;
  /** The imports and calls that led from one file into another. */
  readonly crossings: Place[] = [];
  steps = 0;
  /** How many effects have been stated. */
  effects = 0;

  constructor(cx: Context, args: readonly string[]) {
    this.cx = cx;
    this.args = args;
    this.cwd = { value: cx.cwd, born: now() };
  }

  get isLow(): boolean {
    return this.steps > GENEROUS_STEPS;
  }

  /** Functions with effects are followed for longer than others. */
  get isEmpty(): boolean {
    return this.steps > 2 * GENEROUS_STEPS;
  }

  step(): void {
    if (++this.steps % STEPS_BETWEEN_CLOCK_CHECKS === 0) this.cx.analysis.budget.spend();
  }

  /** The items to follow a loop with. Once there have been too many, one value stands for the rest. */
  *rounds(items: readonly Value[]): Generator<Value> {
    const all = [...items];
    for (const [index, item] of all.entries()) {
      const isLast = index >= MAX_ROUNDS || this.isLow;
      yield isLast ? oneOf(all.slice(index)) : item;
      if (isLast) return;
    }
  }

  /** The context in which the code at this place acts. */
  contextAt(site: Place): Context {
    const firstInEachFile = this.crossings.filter(
      ({ module }, index, all) => module !== site.module && all.findIndex((other) => other.module === module) === index,
    );
    let cx = this.cx.withEnv(this.loaded, { bookkeeping: true });
    for (const { module, node } of [...firstInEachFile, site]) {
      if (module.isInline) continue;
      const [source, line] = [module.path, module.parsed.lineAt(node.start)];
      cx = cx.at({ source, line, text: module.text.slice(node.start, node.end), mechanism: 'script' });
    }
    const cwd = textOf(this.cwd.value);
    return cx.with({ cwd: isKnown(cwd) ? cx.real(cwd) : cwd, certain: cx.frame.certain && this.branches.isCertain });
  }

  crossing<T>(site: Place, work: () => T): T {
    this.crossings.push(site);
    const result = work();
    this.crossings.pop();
    return result;
  }
}

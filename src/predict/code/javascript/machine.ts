import type { Context } from '../../context.ts';
import { isKnown } from '../../holes.ts';
import { Branches } from './branches.ts';
import { Caller } from './calls.ts';
import { evaluate } from './expressions.ts';
import { copyInto, memberOf, setMember } from './members.ts';
import { Loader, type Module } from './modules.ts';
import type { Node } from './parse.ts';
import type { Scope, Site } from './scope.ts';
import { Bag, type Cell, External, now, textOf, type Value } from './values.ts';

/** Past this many expressions, no loop is unrolled and no function is followed twice, so time stays linear. */
const GENEROUS_STEPS = 150_000;
const STEPS_BETWEEN_CLOCK_CHECKS = 256;

/** One JavaScript process, followed by abstract interpretation. */
export class Machine {
  readonly cx: Context;
  readonly args: readonly string[];
  /** Only values are wanted, so calls into libraries do nothing. */
  readonly isQuiet: boolean;
  readonly branches = new Branches();
  readonly loader = new Loader(this);
  readonly caller = new Caller(this);
  /** `process.env`. Its own properties are what the code has changed. */
  readonly env = new Bag({}, new External('environment'));
  /** The variables that the code has loaded from `.env` files. */
  readonly loaded: Record<string, string> = {};
  readonly cwd: Cell;
  /** What the code has assigned to globals and to the members of libraries, by name. */
  replaced = new Map<string, Value>();
  /** The libraries, functions, files and hosts that tests have replaced with fakes. */
  mocks: Set<string>;
  main: Module | undefined;
  /** The imports and calls that led from one file into another. */
  readonly crossings: Site[] = [];
  steps = 0;
  /** How many effects have been stated. */
  effects = 0;

  constructor(cx: Context, args: readonly string[], { isQuiet = false } = {}) {
    this.cx = cx;
    this.args = args;
    this.isQuiet = isQuiet;
    this.cwd = { value: cx.cwd, born: now() };
    // A test runner's set-up files and its tests are separate runs within one program.
    this.mocks = cx.memo(`javascript mocks ${cx.frame.callers.join('\n')}`, () => new Set());
  }

  get isLow(): boolean {
    return this.steps > GENEROUS_STEPS;
  }

  /** Functions with effects are followed for longer than others. */
  get isEmpty(): boolean {
    return this.steps > 2 * GENEROUS_STEPS;
  }

  evaluate(node: Node, scope: Scope): Value {
    if (++this.steps % STEPS_BETWEEN_CLOCK_CHECKS === 0) this.cx.analysis.budget.spend();
    return evaluate(node, scope);
  }

  get(object: Value, key: Value, site: Site): Value {
    return memberOf(this, object, key, site);
  }

  set(object: Value, key: Value, value: Value): void {
    setMember(this, object, key, value);
  }

  copy(target: Bag, source: Value): void {
    copyInto(this, target, source);
  }

  /** The context in which the code at this place acts. */
  contextAt(site: Site): Context {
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

  crossing<T>(site: Site, work: () => T): T {
    this.crossings.push(site);
    const result = work();
    this.crossings.pop();
    return result;
  }
}

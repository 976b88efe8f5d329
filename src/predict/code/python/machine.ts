import type { Context } from '../../context.ts';
import { OPAQUE } from '../../holes.ts';
import { type Place, Reader } from '../reader.ts';
import type { Value } from '../values.ts';
import { Caller } from './calls.ts';
import { evaluate } from './expressions.ts';
import { mayAct } from './hints.ts';
import type { Call } from './library/model.ts';
import { Mocks } from './mocks.ts';
import { Loader } from './modules.ts';
import type { Func, Module, Scope } from './objects.ts';
import { type Spending, spendingOf } from './spending.ts';
import { type Node, UNKNOWN } from './syntax/nodes.ts';
import { parseStatement } from './syntax/parse.ts';
import { runTests } from './tests.ts';

/**
 * Characters parsed. Past `generous`, a function must be near the entry or name an effect to be followed, and past
 * `calls` it must name one. Past `statements`, so must the entry's own statements, and past `all` nothing is parsed.
 */
const PARSED = { generous: 40_000, calls: 120_000, statements: 250_000, all: 500_000 } as const;
/** What starting the parser on a statement costs, in characters. */
const PARSE_OVERHEAD = 10;
/** The same limits for the work of all processes together. */
const TOTAL_WORK = { generous: 300_000, calls: 450_000, statements: 600_000, all: 900_000 } as const;
const MAX_NESTING = 60;

export interface HandlerCall {
  readonly cx: Context;
  readonly args: unknown[];
  readonly keywords: Record<string, unknown>;
  /** Runs the wanted ones among the command classes that a keyword's dictionary holds, as setuptools does. */
  runCommands(keyword: string, isWanted: (name: string) => boolean): void;
}

export type Handlers = Readonly<Record<string, (call: HandlerCall) => void>>;

export interface ProcessOptions {
  /** What follows the script in `sys.argv`. */
  readonly args?: readonly string[];
  /** Directories that come first in `sys.path`. */
  readonly searchPath?: readonly string[];
  /** These receive the calls of external names, such as `setuptools.setup`, with plain data for arguments. */
  readonly handlers?: Handlers;
}

/** One Python process, followed by abstract interpretation. */
export class Machine extends Reader {
  readonly handlers: Handlers;
  readonly spending: Spending;
  readonly loader: Loader;
  readonly caller = new Caller(this);
  readonly mocks = new Mocks(this);
  /** The functions that a library's decorator has been given, such as routes and commands. */
  readonly registered: { readonly mark: Call; readonly func: Func }[] = [];
  /** The statement that is running. */
  site: Place;
  #parsed = 0;
  #nesting = 0;

  constructor(cx: Context, { args = [], searchPath = [], handlers = {} }: ProcessOptions) {
    super(cx, args);
    this.handlers = handlers;
    this.spending = spendingOf(cx);
    this.loader = new Loader(this, searchPath);
    this.site = { module: this.loader.inline(''), node: { start: 0, end: 0 } };
  }

  override get isLow(): boolean {
    return super.isLow || this.#isPast('generous') || this.loader.isImportingOverBudget;
  }

  override get isEmpty(): boolean {
    return super.isEmpty || this.#isPast('calls');
  }

  /** Parsing and evaluation on one scale: a step takes about as long as a character. */
  get work(): number {
    return this.#parsed + this.steps;
  }

  /** Not even a function that names an effect is followed. */
  get isSpent(): boolean {
    return this.#isPast('statements');
  }

  get isDeep(): boolean {
    return this.#nesting >= MAX_NESTING;
  }

  /** The context in which the running statement acts. */
  get here(): Context {
    return this.contextAt(this.site);
  }

  /** Says that a bound was met. */
  leaveOut(what: string): void {
    this.cx.unknown('BUDGET', `${what} not followed`, false);
  }

  parse(text: string): Node {
    const known = this.spending.nodes.get(text);
    if (known) return known;
    const cost = text.length + PARSE_OVERHEAD;
    if (this.#isPast('statements', cost) && (this.#isPast('all', cost) || !mayAct(text))) {
      this.leaveOut('some statements in a large amount of Python were');
      return UNKNOWN;
    }
    this.#parsed += cost;
    this.spending.work += cost;
    const { node, isWhole } = this.cx.parsed('python', text, () => parseStatement(text));
    if (!isWhole) this.here.unknown('UNREADABLE', 'part of a Python statement was not understood', false);
    this.spending.nodes.set(text, node);
    return node;
  }

  evaluate(node: Node, scope: Scope): Value {
    this.step();
    this.spending.work++;
    return evaluate(node, scope);
  }

  runTests(module: Module | undefined): void {
    runTests(this, module);
  }

  /** Returns a function that runs work as a part of the present statement, when a `yield` elsewhere hands back. */
  bookmark(): (work: () => void) => void {
    const [site, crossings] = [this.site, [...this.crossings]];
    return (work) => {
      const [inner, innerCrossings] = [this.site, this.crossings.splice(0, Infinity, ...crossings)];
      this.site = site;
      work();
      this.crossings.splice(0, Infinity, ...innerCrossings);
      this.site = inner;
    };
  }

  #isPast(limit: keyof typeof PARSED, more = 0): boolean {
    return this.#parsed + more > PARSED[limit] || this.spending.work + more > TOTAL_WORK[limit];
  }

  /** Runs a call, an import or a statement that was put off, and comes back to the present statement. */
  nested(work: () => Value): Value {
    if (this.isDeep) {
      this.leaveOut(`Python calls over ${MAX_NESTING} deep were`);
      return OPAQUE;
    }
    const { site } = this;
    this.#nesting++;
    const result = this.crossing(site, work);
    this.#nesting--;
    this.site = site;
    return result;
  }
}

import { Exhausted, LIMITS } from '../budget.ts';
import type { Context } from '../context.ts';
import { lookUp } from '../environment.ts';
import { BUILT_IN_VARIABLES } from './built-in.ts';
import { Choices } from './choices.ts';
import { expand } from './expand.ts';
import type { Options } from './options.ts';
import { Reader } from './reader.ts';
import { Rules } from './rules.ts';
import { type Scope, type Slot, type Variable, Variables } from './variables.ts';

/** A line of a makefile. Built-in rules and the command line have none. */
export interface Place {
  readonly path: string;
  readonly line: number;
  readonly text: string;
}

/** What an expansion or a recipe is being followed for. */
interface Focus {
  readonly place: Place | undefined;
  readonly scope: Scope | undefined;
  readonly target: string | undefined;
}

/** A makefile that was named, whether or not it was found. */
export interface Makefile {
  readonly name: string;
  readonly isOptional: boolean;
  readonly place: Place | undefined;
  readonly texts: readonly string[];
}

const MAX_NESTING = 1000;
/** Expanding is far cheaper than following a command, so this many characters count as one step. */
const CHARACTERS_PER_STEP = 4096;
const CHARACTERS_PER_CALL = 32;

/** One run of make. */
export class Make {
  readonly cx: Context;
  options: Options;
  readonly variables = new Variables((name) => this.#inherited(name));
  readonly rules = new Rules();
  readonly choices = new Choices(() => this.here().unknown('COMPUTED_CODE', 'a line with too many possible values'));
  readonly makefiles: Makefile[] = [];
  /** The variables that are being expanded, and the files that are being read, to stop cycles. */
  readonly active = new Set<Variable | string>();
  focus: Focus = { place: undefined, scope: undefined, target: undefined };
  depth = 0;
  #work = 0;

  constructor(cx: Context, options: Options) {
    this.cx = cx;
    this.options = options;
  }

  get isCertain(): boolean {
    return !this.variables.inArm && !this.choices.isGuessing;
  }

  /** The context of the current line. */
  here(): Context {
    const { place, target } = this.focus;
    const cx = this.isCertain ? this.cx : this.cx.with({ certain: false });
    if (!place) return cx;
    const label = target === undefined ? 'make' : `make ${target}`;
    return cx.at({ source: place.path, line: place.line, text: place.text, mechanism: 'make', label });
  }

  /** Make would stop here. Reading goes on all the same, since the fault may be in how it was understood. */
  malformed(cause: string): void {
    const { place } = this.focus;
    this.here().unknown('SYNTAX_ERROR', place ? `${this.cx.short(place.path)}:${place.line}: ${cause}` : cause);
  }

  /** Runs `work` one level deeper, for another line, scope or target. */
  within<T>(changes: Partial<Focus>, work: () => T): T {
    if (++this.depth > MAX_NESTING) throw new Exhausted(`a makefile nests over ${MAX_NESTING} deep`);
    const before = this.focus;
    this.focus = { ...before, ...changes };
    const result = work();
    this.focus = before;
    this.depth--;
    return result;
  }

  /** Counts the handling of so many characters against the budget. */
  spend(characters: number): void {
    if (characters > LIMITS.code) throw new Exhausted(`a makefile expands to over ${LIMITS.code >> 20} MiB`);
    this.#work += characters + CHARACTERS_PER_CALL;
    for (; this.#work > CHARACTERS_PER_STEP; this.#work -= CHARACTERS_PER_STEP) this.cx.analysis.budget.spend();
  }

  /** One of the definitions that a name may have. Use it inside `choices.collect`. */
  lookUp(name: string): Variable | undefined {
    let { scope } = this.focus;
    while (scope && !scope.slots.has(name)) scope = scope.parent;
    return this.choices.pick(scope?.slots.get(name) ?? this.variables.get(name));
  }

  expand(text: string): string {
    return expand(this, text);
  }

  /** Each text that an expansion may give. */
  expansions(text: string): string[] {
    return text.includes('$') ? this.choices.collect(() => this.expand(text)) : [text];
  }

  /** Takes text as makefile lines. Without a path, they all stand at the current line. */
  read(text: string, path?: string): void {
    this.spend(text.length);
    this.within({}, () => new Reader(this, path).read(text));
  }

  /** Asking this is not logged, so that a name which only the makefile uses stays out of the record. */
  isInEnvironment(name: string): boolean {
    const changed = lookUp(this.cx.frame.layer, name);
    return changed === undefined ? name in this.cx.analysis.snapshot.environment : changed !== null;
  }

  #inherited(name: string): Slot {
    const text = /^[A-Za-z_]\w*$/.test(name) ? this.here().env(name) : undefined;
    const origin = this.options.environmentWins ? 'environment override' : 'environment';
    if (text !== undefined) return [{ text, recursive: true, origin }];
    if (this.options.noBuiltInVariables || !Object.hasOwn(BUILT_IN_VARIABLES, name)) return [undefined];
    return [{ text: BUILT_IN_VARIABLES[name] as string, recursive: true, origin: 'default' }];
  }
}

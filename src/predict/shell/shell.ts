import { isSecretName } from '../../effects/secrets.ts';
import type { Context } from '../context.ts';
import { isBookkeeping, type Layer, lookUp, type Origin } from '../environment.ts';
import { derived, OPAQUE, PLAIN } from '../holes.ts';
import type { Script, Statement } from './parse.ts';
import { Paths, type Status } from './paths.ts';
import { itemsOf, type Slot, type Value } from './scope.ts';

/** Longer values become a hole, so that doubling one in a loop stays cheap. */
const MAX_VALUE_LENGTH = 1 << 20;

/** A second round shows what recursion adds to the first. */
const MAX_REENTRY = 2;

/** The shell's own state lives among its variables, under names that no script can write. */
export const CWD = ' cwd';
export const FUNCTIONS = ' functions';
/** On while the path is one that is only taken if a variable that looks unset is set after all. */
export const SUPPOSING = ' supposing';
export const STATUS = ' status';

/** The shell sets these itself, to a name or a number. */
const AUTOMATIC =
  /^([$!_-]|S?RANDOM|SECONDS|LINENO|E?UID|PPID|BASHPID|EPOCH\w+|HOSTNAME|(OS|MACH|HOST)TYPE|BASH_VERSI\w+|FUNCNAME|PIPESTATUS|GROUPS)$/;
const DEFAULTS: Readonly<Record<string, Value>> = {
  IFS: ' \t\n',
  OPTIND: '1',
  BASH: 'bash',
  OLDPWD: OPAQUE,
  BASH_REMATCH: [OPAQUE],
};

interface Span {
  readonly pos: number;
  readonly end: number;
}

/** One shell process, part of the way through its script. */
export class Shell {
  readonly paths = new Paths((name) => this.#beforeAssignment(name));
  /** The process that started the shell, with the current command's input and output. */
  cx: Context;
  script: Script;
  /** The command being followed. */
  node: Span = { pos: 0, end: 0 };
  /** Counts reads of guessed values, so that a condition can tell whether it used one. */
  guesses = 0;
  /** Names of the slots that collect output. */
  readonly captures: string[] = [];
  /** For each running function, what its local names held before. */
  readonly shadowed: Map<string, Slot>[] = [];
  /** The functions and sourced texts that are running, to stop recursion. */
  readonly #running: unknown[] = [];
  readonly traps = new Map<string, { run(): Status; wasRun: boolean }>();
  /** Narrows the state once it is known whether the last command succeeded. */
  learn: ((succeeded: boolean) => void) | undefined;
  readonly layer: Layer;
  readonly run: (statements: readonly Statement[]) => Status;

  constructor(cx: Context, script: Script, run: (shell: Shell, statements: readonly Statement[]) => Status) {
    this.cx = cx;
    this.script = script;
    this.run = (statements) => run(this, statements);
    this.layer = {
      parent: cx.frame.layer,
      lookup: (name) => this.#exportedValue(name),
      unreported: new Map<string, Origin>(),
    };
    this.put(CWD, cx.cwd);
  }

  /** The context of the current command. */
  here(): Context {
    const cwd = this.text(CWD);
    return this.#placed().with({ cwd, layer: this.layer, certain: this.cx.frame.certain && this.paths.certain });
  }

  get inRequest(): boolean {
    return this.script.via.length === 0 && !this.script.file;
  }

  slot(name: string): Slot {
    return this.paths.scope.get(name === 'PWD' ? CWD : name) ?? this.#inherited(name);
  }

  /** What a name holds, without that counting as a read. */
  slotToRestore(name: string): Slot {
    return this.paths.scope.get(name) ?? this.#beforeAssignment(name);
  }

  /** One of the values that a name may have. The command is run again for each of the others. */
  get(name: string): Value {
    const slot = this.slot(name);
    if (slot.guessed) this.guesses++;
    return this.paths.pick(slot.values);
  }

  text(name: string): string {
    return itemsOf(this.get(name))[0] ?? '';
  }

  /** Sets the shell's own state. */
  put(name: string, ...values: Value[]): void {
    this.paths.scope.changes.set(name, { values });
  }

  /** Sets a variable to any one of `values`. */
  assign(name: string, values: readonly Value[], guessed = false): void {
    const bounded = values.map((value) =>
      typeof value === 'string' && value.length > MAX_VALUE_LENGTH ? derived(value) : value,
    );
    this.paths.scope.changes.set(name, { values: bounded, guessed });
    if (isSecretName(name)) for (const value of values.flatMap(itemsOf)) this.cx.analysis.report.secrets.add(value);
    if (this.mayBeOn(' set a')) this.export(name);
    else if (this.#fromParent(name) !== undefined || this.mayBeOn(` export ${name}`)) this.#noteChange(name);
  }

  export(name: string): void {
    this.put(` export ${name}`, 'on');
    this.#noteChange(name);
  }

  /** Whether a switch in the shell's own state is on, on any path. */
  mayBeOn(name: string): boolean {
    return this.paths.scope.get(name)?.values.includes('on') ?? false;
  }

  #noteChange(name: string): void {
    const isChanged = this.paths.scope
      .get(name)
      ?.values.some((value) => value !== undefined && value !== this.#fromParent(name));
    if (isChanged && !isBookkeeping(name))
      this.layer.unreported.set(
        name,
        this.#placed()
          .with({ typed: new Set([name]) })
          .origin(name),
      );
  }

  /** A status that rests on a variable being unset may go either way. `since` is the count of guesses before the test. */
  unlessGuessed(status: Status, since: number): Status {
    if (this.guesses === since || status === undefined) return status;
    this.learn = (succeeded) => {
      if (succeeded !== status) this.put(SUPPOSING, 'on');
    };
    return undefined;
  }

  /** Runs `work` with other input, output or text, and then goes back. */
  within<T>(changes: Partial<Pick<Shell, 'cx' | 'script' | 'node'>>, work: () => T): T {
    const { cx, script, node } = this;
    Object.assign(this, changes);
    const result = work();
    Object.assign(this, { cx, script, node });
    return result;
  }

  /** Runs a function or a text, unless it is already running twice over. */
  guarded(id: unknown, work: () => Status): Status {
    if (this.#running.filter((other) => other === id).length >= MAX_REENTRY) return undefined;
    this.#running.push(id);
    const status = work();
    this.#running.pop();
    return status;
  }

  /** Nothing that `body` changes outlives it, except what it prints. */
  subshell(body: () => Status): Status {
    const { unreported } = this.layer;
    const before = new Set(unreported.keys());
    const status = this.paths.landing('exit', body, [...this.captures]);
    for (const name of unreported.keys()) if (!before.has(name)) unreported.delete(name);
    return status;
  }

  /** Runs a command once for each combination of values that it may see. */
  eachWay(run: () => Status): Status {
    return this.paths.eachWay(run, { merging: this.cx.analysis.budget.isLow });
  }

  /** Each result that `compute` may give. */
  collect<T>(compute: () => T): T[] {
    const results: T[] = [];
    this.eachWay(() => void results.push(compute()));
    return results;
  }

  #placed(): Context {
    const { text, via, file, lineAt } = this.script;
    const cx = via === this.cx.frame.via ? this.cx : this.cx.with({ via });
    if (!file) return cx;
    const { pos, end } = this.node;
    return cx.at({ source: file.path, line: lineAt(pos), text: text.slice(pos, end), mechanism: file.mechanism });
  }

  #inherited(name: string): Slot {
    if (AUTOMATIC.test(name)) return { values: [PLAIN] };
    if (Object.hasOwn(DEFAULTS, name)) return { values: [DEFAULTS[name]] };
    if (!/^[A-Za-z_]\w*$/.test(name)) return { values: [undefined] };
    const value = this.#placed().env(name);
    return { values: [value], guessed: value === undefined };
  }

  /** A name that only the script itself uses is not worth a line in the record. */
  #beforeAssignment(name: string): Slot {
    const isOwn = !Object.hasOwn(DEFAULTS, name) && this.#fromParent(name) === undefined;
    return isOwn ? { values: [undefined], guessed: true } : this.#inherited(name);
  }

  #fromParent(name: string): string | undefined {
    const changed = lookUp(this.layer.parent, name);
    return changed === undefined ? this.cx.analysis.snapshot.environment[name] : (changed ?? undefined);
  }

  #exportedValue(name: string): string | null | undefined {
    if (!this.paths.scope.get(name) || (this.#fromParent(name) === undefined && !this.get(` export ${name}`)))
      return undefined;
    return itemsOf(this.get(name))[0] ?? null;
  }
}

import { dirname } from 'node:path';
import type { Context } from '../../../../context.ts';
import { anyOf, derived, isKnown, PLAIN } from '../../../../holes.ts';
import { readCode } from '../../../../sources.ts';
import { holds } from './conditions.ts';
import { type Argument, type Command, parse } from './parse.ts';

const MAX_DEPTH = 24;
const MAX_ROUNDS = 200;
const MAX_VALUE = 16_384;
/** Variables that CMake or one of its own modules may have set. */
const MAY_BE_SET = /^(CMAKE|CPACK|HAVE)_|_(FOUND|VERSION\w*|POPULATED)$/;

export type Handler = (words: readonly string[], machine: Machine) => void;

/** Follows the CMake language. Where a condition cannot be told, every branch is followed. */
export class Machine {
  /** At the command that is being followed. */
  cx: Context;
  readonly cache: Map<string, string>;
  readonly #outer: Context;
  readonly #handlers: Readonly<Record<string, Handler>>;
  readonly #definitions = new Map<string, Command>();
  readonly #scopes = [new Map<string, string>()];
  readonly #reading = new Set<string>();
  #depth = 0;
  #doubt = 0;

  constructor(cx: Context, cache: ReadonlyMap<string, string>, handlers: Readonly<Record<string, Handler>>) {
    this.cx = cx;
    this.#outer = cx;
    this.cache = new Map(cache);
    this.#handlers = handlers;
  }

  get(name: string): string | undefined {
    const value = this.#scopes.findLast((scope) => scope.has(name))?.get(name) ?? this.cache.get(name);
    return value ?? (MAY_BE_SET.test(name) || !isKnown(name) ? PLAIN : undefined);
  }

  /** Under an unknown condition, the variable may also keep what it had. */
  set(name: string, value: string, { inParent = false } = {}): void {
    const before = this.#doubt > 0 ? this.get(name) : undefined;
    const text = value.length > MAX_VALUE ? derived(value) : value;
    this.#scopes.at(inParent ? -2 : -1)?.set(name, before && !text.startsWith(before) ? anyOf([before, text]) : text);
  }

  expand({ text, form }: Argument): string {
    if (form === 'bracket') return text;
    let result = text;
    for (let round = 0; round < 4 && result.includes('{'); round++) {
      result = result.replace(
        /(?<!\\)\$(ENV|CACHE)?\{([^${}]*)\}/g,
        (_, kind, name) => (kind === 'ENV' ? this.cx.env(name) : this.get(name)) ?? '',
      );
      if (result.length > MAX_VALUE) return derived(result);
    }
    return result.replace(/\\\r?\n|\\([^;])/g, (_, escaped = '') => (escaped === 'n' ? '\n' : escaped));
  }

  readFile(path: string): void {
    for (const file of readCode(this.cx, path)) {
      if (this.#reading.has(file.path)) continue;
      const before = this.get('CMAKE_CURRENT_LIST_DIR') ?? '';
      this.#reading.add(file.path);
      this.#scopes.at(-1)?.set('CMAKE_CURRENT_LIST_DIR', dirname(file.path));
      this.#run(parse(file));
      this.#scopes.at(-1)?.set('CMAKE_CURRENT_LIST_DIR', before);
      this.#reading.delete(file.path);
    }
  }

  scoped<T>(variables: Readonly<Record<string, string>>, work: () => T): T {
    this.#scopes.push(new Map(Object.entries(variables)));
    const result = work();
    this.#scopes.pop();
    return result;
  }

  /** Returns true when a `return` is surely reached. */
  #run(commands: readonly Command[]): boolean {
    if (this.#depth >= MAX_DEPTH) return false;
    this.#depth++;
    const hasReturned = commands.some((command) => this.#follow(command));
    this.#depth--;
    return hasReturned;
  }

  #follow(command: Command): boolean {
    const { name, args, source, line, body } = command;
    this.#outer.analysis.budget.spend();
    const text = `${name}(${args
      .slice(0, 12)
      .map((arg) => arg.text)
      .join(' ')})`;
    this.cx = this.#outer.at({ source, line, text, mechanism: 'build-file' });
    if (name === 'if') return this.#choose(command);
    const words = args.flatMap((arg) =>
      arg.form === 'bare' ? this.expand(arg).split(';').filter(Boolean) : this.expand(arg),
    );
    const definition = this.#definitions.get(name);
    if (name === 'function' || name === 'macro') this.#definitions.set(words[0]?.toLowerCase() ?? '', command);
    else if (name === 'foreach') this.#repeat(words, body);
    else if (name === 'while') this.#perhaps(body);
    else if (name === 'block') return this.#run(body);
    else if (Object.hasOwn(this.#handlers, name)) this.#handlers[name]?.(words, this);
    else if (definition) this.#call(definition, words);
    // A probe of the compiler or the system leaves its result in a variable that it names.
    else if (/^(check|try|get|test)_/.test(name))
      for (const word of words.filter((word) => /^\w+$/.test(word))) this.cache.set(word, PLAIN);
    return name === 'return';
  }

  #perhaps(commands: readonly Command[]): void {
    this.#doubt++;
    this.#run(commands);
    this.#doubt--;
  }

  #choose(command: Command): boolean {
    const branches: [Command, Command[]][] = [[command, []]];
    for (const inner of command.body) {
      if (inner.name === 'else' || inner.name === 'elseif') branches.push([inner, []]);
      else branches.at(-1)?.[1].push(inner);
    }
    let isSure = true;
    for (const [{ name, args }, commands] of branches) {
      const outcome = name === 'else' || holds(this, args);
      if (outcome && isSure) return this.#run(commands);
      if (outcome !== false) this.#perhaps(commands);
      if (outcome) break;
      isSure &&= outcome === false;
    }
    return false;
  }

  #repeat([variable = '', ...words]: readonly string[], body: readonly Command[]): void {
    const listed =
      words[1] === 'LISTS' ? words.slice(2).flatMap((name) => this.get(name)?.split(';') ?? []) : words.slice(2);
    const items = (words[0] === 'RANGE' ? [PLAIN] : words[0] === 'IN' ? listed : words).filter(Boolean);
    const limit = this.#outer.analysis.budget.isLow ? 1 : MAX_ROUNDS;
    for (const item of items.length > limit ? [anyOf(items)] : items) {
      this.#scopes.at(-1)?.set(variable, item);
      this.#run(body);
    }
  }

  #call(definition: Command, words: readonly string[]): void {
    const [name = '', ...parameters] = definition.args.map(({ text }) => text);
    if (this.#reading.has(name)) return;
    const bound = {
      ...Object.fromEntries(words.map((word, index) => [`ARGV${index}`, word])),
      ...Object.fromEntries(parameters.map((parameter, index) => [parameter, words[index] ?? ''])),
      ARGV: words.join(';'),
      ARGN: words.slice(parameters.length).join(';'),
    };
    this.#reading.add(name);
    if (definition.name === 'function') this.scoped(bound, () => this.#run(definition.body));
    else {
      for (const [parameter, value] of Object.entries(bound)) this.#scopes.at(-1)?.set(parameter, value);
      this.#run(definition.body);
    }
    this.#reading.delete(name);
  }
}

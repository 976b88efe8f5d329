import type { Context } from '../../context.ts';
import { derived, OPAQUE, PLAIN } from '../../holes.ts';
import { makeTempDirectory, tempDirectory } from '../files.ts';
import { spawn } from '../spawn.ts';

/** A child process that code is putting together. */
export class Child {
  readonly argv: string[];
  readonly env: Record<string, string | null>;
  cwd = '.';
  hasStarted = false;
  readonly #cx: Context;

  constructor({ cx, env }: Call, argv: string[]) {
    this.env = { ...env };
    this.#cx = cx;
    this.argv = argv;
  }

  /** Returns a hole with the taints of its output. */
  start(): string {
    this.hasStarted = true;
    return derived(spawn(this.#cx, { command: this.argv, cwd: this.cwd, env: this.env }));
  }
}

/** A request that has an address, and has not been sent. */
export interface Request {
  readonly address: string;
}

export type Value = string | readonly string[] | Child | Request;

export interface Call {
  readonly cx: Context;
  readonly args: readonly Value[];
  /** The arguments as text, with lists spread out. */
  readonly words: readonly string[];
  /** The variables that the program has set, which its children inherit. */
  readonly env: Record<string, string>;
}

/** What a library function does. Undefined stands for an unknown result. */
// biome-ignore lint/suspicious/noConfusingVoidType: most models only state an effect
export type Model = (call: Call) => Value | void;

export interface Library {
  /** By the last two parts of their path, as in `fs.write`. A macro has only its name. */
  readonly functions: Readonly<Record<string, Model>>;
  /** Undefined when the library has no such method for the value. */
  method(receiver: Value, name: string, call: Call): Value | undefined;
  /** Sets a field of a child. */
  assign?(child: Child, field: string, value: Value): void;
  /** Fills in a format string that names variables. */
  format?(name: string, call: Call, variable: (name: string) => string): string | undefined;
}

const MAX_TEXT = 4096;
const MAX_WORDS = 256;

export const isList = (value: Value): value is readonly string[] => Array.isArray(value);

export const isRequest = (value: Value): value is Request => typeof value === 'object' && 'address' in value;

/** Values are cut short, since a few lines of code can double one again and again. */
export const textOf = (value: Value): string =>
  typeof value === 'string' && value.length <= MAX_TEXT ? value : OPAQUE;

export const wordsOf = (values: readonly Value[]): string[] =>
  values.flatMap((value) => (isList(value) ? value : textOf(value))).slice(0, MAX_WORDS);

/** The same model under each of these names. */
export const named = (names: string, model: Model): Record<string, Model> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, model]));

export const first: Model = ({ args }) => args[0];
export const writes: Model = ({ cx, words: [path = OPAQUE] }) => cx.write(path);
export const reads: Model = ({ cx, words: [path = OPAQUE] }) => cx.load(path);
export const removes: Model = ({ cx, words: [path = OPAQUE] }) => cx.remove(path);
export const removesTree: Model = ({ cx, words: [path = OPAQUE] }) => cx.remove(path, { tree: true });
export const makesDirectory: Model = ({ cx, words: [path = OPAQUE] }) => cx.makeDirectory(path);
export const changesMode: Model = ({ cx, words: [path = OPAQUE] }) => cx.touch(path);
export const links: Model = ({ cx, words: [target = OPAQUE, path = OPAQUE] }) => cx.link(target, path);
export const connects: Model = ({ cx, words: [address = OPAQUE] }) => cx.connect(address);
export const makesTemp: Model = ({ cx }) => makeTempDirectory(cx, `${tempDirectory(cx)}/tmp`);
export const setsVariable: Model = ({ env, words: [name = OPAQUE, value = OPAQUE] }) => {
  env[name] = value;
};
export const prints: Model = ({ cx, words }) => cx.print(words.join(' '));

/** A variable that is unset most often has a default in the code, which is a name and not a path that leads away. */
export const variable: Model = ({ cx, words: [name = ''] }) =>
  (/^\w+$/.test(name) ? cx.env(name) : undefined) ?? derived(PLAIN);

import { basename, dirname } from 'node:path';
import { is, type Token } from '../../../code/skim/tokens.ts';
import type { Context } from '../../../context.ts';
import { readDotenv } from '../../../dotenv.ts';
import { OPAQUE } from '../../../holes.ts';
import { reportAbsent } from '../../../sources.ts';
import { namesIn } from '../../arguments.ts';
import { evaluate, interpolate, type Scope } from './expressions.ts';
import { Justfile, type Line, type Recipe } from './justfile.ts';

const MAX_DEPTH = 50;

export interface Options {
  readonly overrides: ReadonlyMap<string, string>;
  readonly directory?: string;
  readonly dotenv?: string;
  readonly skipsDependencies: boolean;
}

/** A line that ends in a backslash goes on in the next. */
function logicalLines(body: readonly Line[]): Line[] {
  const lines: Line[] = [];
  for (const line of body) {
    const last = lines.at(-1);
    if (last?.text.endsWith('\\'))
      lines.splice(-1, 1, { ...last, text: last.text.slice(0, -1) + line.text.trimStart() });
    else lines.push({ ...line, text: line.text.trim() });
  }
  return lines.filter(({ text }) => text !== '');
}

/** The arguments of a dependency stand side by side, so only an operator or a call joins two tokens. */
function argumentsIn(tokens: readonly Token[]): Token[][] {
  const parts: Token[][] = [];
  for (const [at, token] of tokens.entries()) {
    const before = tokens[at - 1];
    const isJoined = token.kind === 'mark' || before?.kind === 'mark' || (before?.kind === 'word' && is(token, '('));
    if (isJoined) parts.at(-1)?.push(token);
    else parts.push([token]);
  }
  return parts;
}

/** One run of just in one justfile or module. */
export class Run {
  readonly #caller: Context;
  readonly #file: Justfile;
  readonly #options: Options;
  readonly #values: Map<string, string>;
  readonly #done = new Set<string>();
  readonly #modules = new Map<string, Run>();
  #cx: Context;
  #depth = 0;

  constructor(caller: Context, path: string, options: Options) {
    this.#caller = caller;
    this.#file = new Justfile(caller, path);
    this.#options = options;
    this.#values = new Map(options.overrides);
    const { settings, assignments } = this.#file;
    const home = caller.in(options.directory ?? dirname(path));
    this.#cx = this.#withDotenv(home.in(settings.get('working-directory')?.[0] ?? '.'));
    // Every assignment is evaluated, backticks and all, whichever recipe runs.
    for (const [name, { isExported, at }] of assignments) {
      const exports = isExported || settings.has('export');
      if (exports)
        this.#cx = this.#step(at)
          .withEnv({ [name]: this.#variable(name) })
          .with({ via: caller.frame.via });
      else if (!settings.has('lazy')) this.#variable(name);
    }
  }

  /** Runs the recipes that a command line names. Each takes as many words as it has parameters. */
  invoke(words: readonly string[], from: Context = this.#caller): void {
    const pending = words.length > 0 ? [...words] : [this.#file.defaultRecipe?.name ?? 'default'];
    for (let word = pending.shift(); word !== undefined; word = pending.shift()) {
      const [name = '', ...path] = (this.#file.aliases.get(word) ?? word).split('::');
      const recipe = this.#file.recipes.get(name);
      if (recipe) {
        const { parameters } = recipe;
        this.#run(recipe, pending.splice(0, parameters.at(-1)?.isVariadic ? pending.length : parameters.length), from);
      } else this.#enter(name, [...path, ...pending.splice(0)], from);
    }
  }

  #enter(name: string, words: readonly string[], from: Context): void {
    const path = this.#file.modules.get(name)?.find((candidate) => from.isFile(candidate));
    if (path === undefined) reportAbsent(from, name, `the recipe ${name}`);
    else if (from.frame.via.length < MAX_DEPTH) {
      const options = { ...this.#options, directory: undefined };
      const module = this.#modules.get(name) ?? new Run(this.#cx.with({ cwd: this.#caller.cwd }), path, options);
      this.#modules.set(name, module);
      module.invoke(words, from);
    }
  }

  #withDotenv(cx: Context): Context {
    const { settings } = this.#file;
    const named = this.#options.dotenv ?? settings.get('dotenv-path')?.[0] ?? settings.get('dotenv-filename')?.[0];
    if (named === undefined && !settings.has('dotenv-load') && !settings.has('dotenv-required')) return cx;
    const inner = cx.at({ source: this.#file.path, text: 'set dotenv-load', mechanism: 'task' });
    const path = named?.startsWith('/') ? named : cx.findUp(named ?? '.env');
    return path ? inner.withEnv(readDotenv(inner, path)).with({ via: cx.frame.via }) : cx;
  }

  #step(line: Line, cx: Context = this.#cx, label?: string): Context {
    return cx.at({ ...line, mechanism: 'task', ...(label && { label }) });
  }

  #shell(cx: Context, command: string, args: readonly string[] = []): void {
    const shell = this.#file.settings.get('shell');
    cx.run([...(shell?.length ? shell : ['sh', '-cu']), command, ...args]);
  }

  #scope(cx: Context, locals?: ReadonlyMap<string, string>): Scope {
    return {
      cx,
      path: this.#file.path,
      invokedIn: this.#caller.cwd,
      variable: (name) => locals?.get(name) ?? this.#variable(name),
      output: (command, args) => cx.capture((inner) => this.#shell(inner, command, args)).replace(/\n$/, ''),
    };
  }

  #variable(name: string): string {
    const assignment = this.#file.assignments.get(name);
    if (assignment && !this.#values.has(name) && this.#depth < MAX_DEPTH) {
      this.#values.set(name, OPAQUE);
      this.#depth++;
      this.#values.set(name, evaluate(assignment.expression, this.#scope(this.#step(assignment.at))));
      this.#depth--;
    }
    // The built-in constants, such as BOLD, only color text.
    return this.#values.get(name) ?? (assignment ? OPAQUE : '');
  }

  #run(recipe: Recipe, args: readonly string[], from: Context): void {
    const key = [recipe.name, ...args].join('\0');
    if (this.#done.has(key) || from.frame.via.length > MAX_DEPTH) return;
    this.#done.add(key);
    const { settings } = this.#file;
    const locals = new Map<string, string>();
    let cx = this.#cx.with({ via: from.frame.via });
    const scope = this.#scope(this.#step(recipe.header, cx, `just ${recipe.name}`), locals);
    for (const [index, { name, fallback, isVariadic, isExported }] of recipe.parameters.entries()) {
      const given = args.slice(index, isVariadic ? undefined : index + 1);
      const value = given.length > 0 ? given.join(' ') : evaluate(fallback, scope);
      locals.set(name, value);
      if (isExported || settings.has('export')) cx = cx.withEnv({ [name]: value });
    }
    const [variable, value = ''] = recipe.attributes.get('env') ?? [];
    if (variable) cx = cx.withEnv({ [variable]: value });
    const directory = recipe.attributes.has('no-cd')
      ? this.#caller.cwd
      : recipe.attributes.get('working-directory')?.[0];
    this.#runAll(recipe.before, scope);
    this.#runBody(recipe, args, cx.in(directory ?? '.'), locals);
    this.#runAll(recipe.after, scope);
  }

  #runAll(dependencies: readonly Token[], scope: Scope): void {
    for (const dependency of this.#options.skipsDependencies ? [] : dependencies) {
      const [name, ...rest] = dependency.kind === 'group' ? dependency.inner : [dependency];
      this.invoke([name?.text ?? '', ...argumentsIn(rest).map((part) => evaluate(part, scope))], scope.cx);
    }
  }

  #runBody(recipe: Recipe, args: readonly string[], cx: Context, locals: ReadonlyMap<string, string>): void {
    const { name, body, attributes } = recipe;
    const { settings } = this.#file;
    const positional =
      settings.has('positional-arguments') || attributes.has('positional-arguments') ? [name, ...args] : [];
    const [first] = body.filter(({ text }) => text.trim());
    const shebang = /^\s*#!(.*)/.exec(first?.text ?? '')?.[1];
    if (first && (shebang !== undefined || attributes.has('script'))) {
      const here = this.#step(first, cx, `just ${name}`);
      const indent = first.text.search(/\S/);
      const script = interpolate(body.map(({ text }) => text.slice(indent)).join('\n'), this.#scope(here, locals));
      const interpreter = [namesIn(shebang), attributes.get('script'), settings.get('script-interpreter')].find(
        (words) => words?.length,
      ) ?? ['sh'];
      const isShell = interpreter.some((word) => /^(ba|da|z)?sh$/.test(basename(word)));
      // Blank lines in front make a shell's line numbers those of the justfile.
      const text = '\n'.repeat((body[0] ?? first).line - 1) + script;
      if (isShell) here.shell(text, { path: first.source, mechanism: 'task', args: positional });
      else here.with({ stdin: script }).run([...interpreter, '/dev/stdin', ...positional.slice(1)]);
      return;
    }
    for (const line of logicalLines(body)) {
      const here = this.#step(line, cx, `just ${name}`);
      this.#shell(here, interpolate(line.text.replace(/^[@-]{1,2}/, ''), this.#scope(here, locals)), positional);
    }
  }
}

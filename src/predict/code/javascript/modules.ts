import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { carries, fill, isKnown, knownPrefix, OPAQUE } from '../../holes.ts';
import { packageOf } from '../../programs.ts';
import { readCode, type SourceFile, vetCode } from '../../sources.ts';
import { fromData } from '../data.ts';
import { Bag, External, each, oneOf, optionsOf, textOf, type Value } from '../values.ts';
import { packageNamed } from './library/index.ts';
import { withoutFileScheme } from './library/paths.ts';
import { hasExports, runModule } from './linking.ts';
import type { Machine } from './machine.ts';
import { type Parsed, parse } from './parse.ts';
import { isRelative, resolveImport } from './resolve.ts';
import { Scope, type Site } from './scope.ts';

export interface Module extends SourceFile {
  readonly parsed: Parsed;
  /** Its text is in a command, and its path only says where its imports start from. */
  readonly isInline: boolean;
  /** CommonJS's `module`. */
  readonly object: Bag;
}

const CODE = /\.[cm]?[jt]sx?$|\/\.?[^/.]+$/;
/** The characters that one process's imports may have. Installed tools are often bundles, and tell little. */
const MAX_PROJECT_TEXT = 3 * 1024 * 1024;
const MAX_INSTALLED_TEXT = 256 * 1024;
const MAX_MATCHES = 200;

/** Finds, reads and runs modules, each of them once. */
export class Loader {
  readonly #machine: Machine;
  readonly #loaded = new Map<string, Bag>();
  readonly #resolved = new Map<string, string | undefined>();
  /** The files that count toward the limit on text. */
  readonly #admitted = new Set<string>();
  #textLength = 0;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  /** Runs a file that a command names, and returns its exports. */
  enter(path: string, { isMain = true } = {}): Value {
    const { cx } = this.#machine;
    return this.#runPath(cx, path, isMain, true);
  }

  /** Modules that are first loaded during the work are loaded afresh next time, if it says so. */
  forgetting(work: () => boolean): void {
    const { size } = this.#loaded;
    if (work() && !this.#machine.isLow)
      for (const path of [...this.#loaded.keys()].slice(size)) this.#loaded.delete(path);
  }

  /** Runs text that is in no file. `outer` is the code that evaluates it, if any. */
  runInline(cx: Context, text: string, outer?: Site): Value {
    const path = outer?.module.path ?? cx.path('[eval]');
    const module = this.#create(cx, { path, text }, true, outer === undefined);
    const last = module.parsed.body.at(-1);
    const result = last?.type === 'ExpressionStatement' ? last.expression : undefined;
    const parsed = { ...module.parsed, body: module.parsed.body.slice(0, result && -1) };
    return this.#run({ ...module, parsed }).evaluate(result);
  }

  require(specifier: Value, site: Site, importer = site.module.path): Value {
    return each(specifier, (option) => {
      const name = withoutFileScheme(textOf(option));
      return isKnown(name) ? this.#load(name, site, importer) : this.#loadComputed(name, site, importer);
    });
  }

  /** As `require`, but a CommonJS module is the default export. */
  import(specifier: Value, site: Site): Value {
    return each(this.require(specifier, site), (exports) => {
      if (!(exports instanceof Bag) || exports.own('__esModule')) return exports;
      return new Bag({ default: exports }, exports);
    });
  }

  resolve(specifier: string, importer: string): string | undefined {
    const key = `${dirname(importer)}\0${specifier}`;
    if (!this.#resolved.has(key)) this.#resolved.set(key, resolveImport(this.#machine.cx, specifier, importer));
    return this.#resolved.get(key);
  }

  metaOf(module: Module): Bag {
    const { path } = module;
    const url = isKnown(path) ? pathToFileURL(path).href : OPAQUE;
    const main = module === this.#machine.main;
    const resolve = new External('require.resolve', path);
    return new Bag({ url, filename: path, dirname: dirname(path), main, resolve }, new External('import.meta'));
  }

  #load(name: string, site: Site, importer: string): Value {
    const machine = this.#machine;
    const path = this.resolve(name, importer);
    if (path === undefined && !isRelative(name)) return packageNamed(machine, name, site);
    if (path === undefined) {
      const cx = machine.contextAt(site);
      if (isKnown(importer) && !packageOf(importer)) readCode(cx, cx.path(dirname(importer), name));
      return OPAQUE;
    }
    const owner = packageOf(path);
    if (machine.mocks.has(path)) return OPAQUE;
    if (path.endsWith('.json')) return this.#loadJson(path, site);
    if (owner && owner !== packageOf(site.module.path)) return packageNamed(machine, owner, site);
    if (!CODE.test(path)) return OPAQUE;
    const known = this.#loaded.get(path);
    if (known) return known.own('exports');
    const cx = machine.contextAt(site);
    return machine.crossing(site, () => this.#runPath(cx, path, false, false)) ?? OPAQUE;
  }

  #loadJson(path: string, site: Site): Value {
    const cx = this.#machine.contextAt(site);
    const text = cx.read(path);
    if (carries(text, 'secret', 'fetched', 'decoded')) return text;
    const module = this.#loaded.get(path) ?? new Bag({ exports: fromData(readConfig(cx, path)?.value ?? OPAQUE) });
    this.#loaded.set(path, module);
    return module.own('exports');
  }

  /** A name from a directory listing may be any file there. */
  #loadComputed(name: string, site: Site, importer: string): Value {
    const cx = this.#machine.contextAt(site);
    if (carries(name, 'opaque', 'unseen') || !isRelative(knownPrefix(name))) {
      vetCode(cx, name, 'a computed import');
      return OPAQUE;
    }
    const matches = cx.in(dirname(importer)).glob(fill(name, '*')).slice(0, MAX_MATCHES);
    return oneOf([OPAQUE, ...matches.flatMap((match) => optionsOf(this.#load(match, site, importer)))]);
  }

  /** A file beyond the limit is still bound. That blocks only if none of the project's code could be read. */
  #admits(cx: Context, real: string, isEntry: boolean): boolean {
    if (!isKnown(real) || this.#admitted.has(real)) return true;
    const { snapshot } = cx.analysis;
    const isInstalled = packageOf(real) !== undefined;
    const length = this.#textLength + snapshot.size(real);
    if (length > (isInstalled ? MAX_INSTALLED_TEXT : MAX_PROJECT_TEXT)) {
      snapshot.identify(real);
      const detail = `JavaScript past the first ${MAX_PROJECT_TEXT >> 20} MiB`;
      if (!isInstalled) cx.unknown('BUDGET', detail, isEntry && this.#textLength === 0);
      return false;
    }
    this.#textLength = length;
    this.#admitted.add(real);
    return true;
  }

  #runPath(cx: Context, path: string, isMain: boolean, isEntry: boolean): Value {
    const real = cx.real(path);
    const known = this.#loaded.get(real);
    if (known) return known.own('exports');
    if (!this.#admits(cx, real, isEntry)) return OPAQUE;
    return oneOf(readCode(cx, path).map((file) => this.#runFile(cx, file, isMain, isEntry).own('exports')));
  }

  #runFile(cx: Context, file: SourceFile, isMain: boolean, isEntry: boolean): Bag {
    // Flow's annotations are for a compiler that we do not have.
    const module = this.#create(cx, file, false, isEntry && !file.text.includes('@flow'));
    module.object.define('parent', isMain ? null : new Bag({}, OPAQUE));
    if (isMain) this.#machine.main = module;
    this.#loaded.set(file.path, module.object);
    this.#run(module);
    return module.object;
  }

  #create(cx: Context, file: SourceFile, isInline: boolean, errorsBlock: boolean): Module {
    const parsed = parse(cx, isInline ? 'inline.js' : file.path, file.text);
    if (parsed.error) {
      const place = isInline ? 'inline code' : `${cx.short(file.path)}:${parsed.lineAt(parsed.error.offset)}`;
      cx.unknown('SYNTAX_ERROR', `${place}: ${parsed.error.message}`, errorsBlock);
    }
    const exports = parsed.error ? OPAQUE : new Bag(hasExports(parsed.body) ? { __esModule: true } : {});
    const object = new Bag({ exports, filename: file.path, require: new External('require', file.path) });
    return { ...file, parsed, isInline, object };
  }

  #run(module: Module): Scope {
    const { path, object } = module;
    const exports = object.own('exports');
    const outer = new Scope(this.#machine, module, { self: exports, results: [] });
    const given = {
      module: object,
      exports,
      require: object.own('require'),
      __filename: path,
      __dirname: dirname(path),
    };
    for (const [name, value] of Object.entries(given)) outer.declare(name, value);
    const scope = outer.child({ self: exports, results: [] });
    if (exports instanceof Bag) runModule(scope, exports);
    return scope;
  }
}

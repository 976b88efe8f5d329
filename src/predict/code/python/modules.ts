import { basename, dirname, join } from 'node:path';
import { isKnown, OPAQUE } from '../../holes.ts';
import { lineFinder } from '../../lines.ts';
import { readCode, readSource, type SourceFile } from '../../sources.ts';
import { External, List, type Single, textsOf } from '../values.ts';
import type { Machine } from './machine.ts';
import { Module } from './objects.ts';
import { runStatements } from './statements.ts';
import { firstError, outline } from './syntax/outline.ts';

const MAX_MODULES = 4000;
const MAX_IMPORTED_CHARACTERS = 24 * 1024 * 1024;
/** Imports that lie deeper than this in others run afterwards. */
const MAX_IMPORT_DEPTH = 12;
/** What all imports together may do before their statements must name an effect to run. */
const IMPORT_WORK = 15_000;
const INSTALLED = /\/(site|dist)-packages(\/|$)/;
/** The interpreter has these before it looks at `sys.path`. */
const PRELOADED = /^(sys|os|io|abc|codecs|time|builtins|site|stat)$/;

const isPackage = (path: string): boolean => basename(path) === '__init__.py';

/** Finds and runs the project's own modules. Installed packages are not read. */
export class Loader {
  readonly #machine: Machine;
  readonly #modules = new Map<string, Module>();
  readonly #located = new Map<string, string | undefined>();
  readonly #waiting: Module[] = [];
  #depth = 0;
  #importWork = 0;
  #workAtImport = 0;
  /** `sys.path`, less the interpreter's own directories. */
  readonly searchPath: List;
  main: Module | undefined;

  constructor(machine: Machine, first: readonly string[]) {
    this.#machine = machine;
    const { cx } = machine;
    const inherited = cx.env('PYTHONPATH')?.split(':') ?? [];
    this.searchPath = new List([...first, ...inherited].map((directory) => cx.path(directory)));
  }

  get modules(): Module[] {
    return [...this.#modules.values()];
  }

  get isImportingOverBudget(): boolean {
    return this.#depth > 0 && this.#importWork + this.#machine.work - this.#workAtImport > IMPORT_WORK;
  }

  searchFirst(directory: string): void {
    if (!this.searchPath.items.includes(directory)) this.searchPath.items.unshift(directory);
  }

  inline(text: string): Module {
    return this.#make({ path: this.#machine.cx.path('<string>'), text }, '__main__', true);
  }

  /** Runs a file that the command names, in each version that it may have. */
  enter(path: string, name: string): Module[] {
    return readCode(this.#machine.here, path).map((file) => {
      const module = this.#make(file, name, false);
      if (name === '__main__') this.main ??= module;
      else this.#modules.set(file.path, module);
      this.run(module);
      return module;
    });
  }

  /** Runs all the statements of an entry, in `scope` if that is not its own. */
  run(module: Module, scope = module.scope): void {
    const machine = this.#machine;
    const blocks = outline(module.text);
    // A hole may stand for any text, so nothing is sure to be wrong.
    const wrong = isKnown(module.text) ? firstError(module.text, blocks) : undefined;
    const isRequested = machine.crossings.length === 0;
    if (wrong) {
      const detail = `${wrong.error} on line ${module.parsed.lineAt(wrong.start)}`;
      machine.contextAt({ module, node: wrong }).unknown('SYNTAX_ERROR', detail, isRequested);
    }
    module.isEntry = true;
    machine.nested(() => void runStatements(blocks, scope));
    this.#finish();
  }

  /** Runs one of the project's own modules by name, after the packages around it. */
  runModule(dotted: string, isMain: boolean): Module[] {
    const [top = '', ...rest] = dotted.split('.');
    const chain = [this.#locateTop(top)];
    for (const name of isMain ? [...rest, '__main__'] : rest) {
      const outer = chain.at(-1);
      if (outer && isPackage(outer)) chain.push(this.#find(dirname(outer), name));
      else if (name !== '__main__') return [];
    }
    const path = chain.pop();
    if (path === undefined || !this.#machine.cx.isFile(path)) return [];
    for (const outer of chain) if (outer) this.load(outer);
    return this.enter(path, isMain ? '__main__' : dotted);
  }

  import(dotted: string, importer: Module): Single {
    if (!isKnown(dotted)) return OPAQUE;
    const dots = /^\.*/.exec(dotted)?.[0].length ?? 0;
    const names = dotted.slice(dots).split('.').filter(Boolean);
    const above = '../'.repeat(Math.max(dots - 1, 0));
    const first = dots > 0 ? join(dirname(importer.path), above, '__init__.py') : this.#locateTop(names.shift() ?? '');
    if (first === undefined) return new External(dotted);
    let module = this.load(first);
    for (const name of names) module = module && this.submodule(module, name);
    // A compiled part of a package, or an installed package that shares its name with a directory.
    return module ?? (dots > 0 ? OPAQUE : new External(dotted));
  }

  submodule({ path }: Module, name: string): Module | undefined {
    const found = isPackage(path) ? this.#find(dirname(path), name) : undefined;
    return found === undefined ? undefined : this.load(found);
  }

  /** Imports a file. Its statements run as they are needed. */
  load(path: string): Module | undefined {
    const machine = this.#machine;
    const { spending } = machine;
    const known = this.#modules.get(path);
    if (known) return known;
    if (spending.modules >= MAX_MODULES || spending.importedCharacters > MAX_IMPORTED_CHARACTERS) {
      machine.leaveOut(`imports past ${MAX_MODULES} modules or ${MAX_IMPORTED_CHARACTERS >> 20} MiB were`);
      return undefined;
    }
    const text = readSource(machine.cx, path)?.text ?? '';
    const module = this.#make({ path, text }, basename(isPackage(path) ? dirname(path) : path, '.py'), false);
    this.#modules.set(path, module);
    spending.modules++;
    spending.importedCharacters += text.length;
    module.scope.isLazy = true;
    module.load = () => {
      module.load = undefined;
      machine.step();
      if (this.#depth++ === 0) this.#workAtImport = machine.work;
      machine.nested(() => void runStatements(outline(module.text), module.scope));
      if (--this.#depth === 0) this.#importWork += machine.work - this.#workAtImport;
    };
    if (this.#depth >= MAX_IMPORT_DEPTH || machine.isDeep) this.#waiting.push(module);
    else module.load();
    if (this.#depth === 0) this.#finish();
    return module;
  }

  #finish(): void {
    if (this.#machine.isDeep) return;
    for (let module = this.#waiting.pop(); module; module = this.#waiting.pop()) module.load?.();
  }

  #make({ path, text: raw }: SourceFile, name: string, isInline: boolean): Module {
    const text = raw.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
    let finder: ((offset: number) => number) | undefined;
    const lineAt = (offset: number): number => {
      finder ??= lineFinder(text);
      return finder(offset);
    };
    const module = new Module(this.#machine, { path, text, isInline, parsed: { lineAt } });
    module.scope.assign('__name__', name);
    module.scope.assign('__file__', path);
    if (isPackage(path)) module.scope.assign('__path__', new List([dirname(path)]));
    return module;
  }

  /** A directory of modules without `__init__.py` is a package too, and is known by that absent file. */
  #find(directory: string, name: string, allowsNamespace = true): string | undefined {
    const { cx } = this.#machine;
    const base = join(directory, name);
    const key = `${allowsNamespace}${base}`;
    if (!this.#located.has(key)) {
      const [init, file] = [`${base}/__init__.py`, `${base}.py`];
      const isDirectory = cx.kind(base) === 'directory';
      const regular = isDirectory && cx.isFile(init) ? init : cx.isFile(file) ? file : undefined;
      this.#located.set(key, regular ? cx.real(regular) : isDirectory && allowsNamespace ? init : undefined);
    }
    return this.#located.get(key);
  }

  #locateTop(name: string): string | undefined {
    if (PRELOADED.test(name)) return undefined;
    const { cx, caller } = this.#machine;
    const key = `${name} ${this.searchPath.items.length}`;
    if (this.#located.has(key)) return this.#located.get(key);
    const listed = this.searchPath.items.flatMap(textsOf).map((directory) => cx.path(directory));
    const roots = listed.filter((directory) => isKnown(directory) && !INSTALLED.test(directory));
    const first = (directories: readonly string[], allowsNamespace: boolean): string | undefined =>
      directories.reduce<string | undefined>((found, at) => found ?? this.#find(at, name, allowsNamespace), undefined);
    // Only what is surely on the path can hide a library that we know.
    const guess = (): string | undefined => first(this.#projectRoots(), false) ?? first(roots, true);
    this.#located.set(key, first(roots, false) ?? (caller.isLibrary(name) ? undefined : guess()));
    return this.#located.get(key);
  }

  /** A project is most often installed into its own environment, so its packages can be imported from anywhere. */
  #projectRoots(): string[] {
    const { cx } = this.#machine;
    return cx.memo(`python roots ${cx.cwd}`, () => {
      const manifest = cx.findUp('pyproject.toml', 'setup.py', 'setup.cfg');
      return manifest ? [join(dirname(manifest), 'src'), dirname(manifest)] : [];
    });
  }
}

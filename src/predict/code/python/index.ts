import { basename, dirname } from 'node:path';
import type { Context } from '../../context.ts';
import { readSource, vetCode } from '../../sources.ts';
import { External } from '../values.ts';
import { Machine, type ProcessOptions } from './machine.ts';
import { Func, type Module } from './objects.ts';
import { runAsPlugin } from './plugins.ts';

export interface RunOptions extends ProcessOptions {
  /**
   * `tests` also runs test functions and methods, pytest's hooks, and the fixtures that are used. `plugin` also runs
   * every public function and method.
   */
  readonly as?: 'main' | 'module' | 'tests' | 'plugin';
  /** Top-level functions to call after loading. Each parameter is an external object that is named after it. */
  readonly calls?: readonly string[];
}

function callEach(machine: Machine, module: Module, { as, calls = [] }: RunOptions): void {
  if (as === 'plugin') runAsPlugin(machine, module);
  for (const name of calls) {
    const func = module.scope.cells.get(name)?.value;
    if (!(func instanceof Func)) continue;
    const required = machine.caller.parametersOf(func).filter(({ stars, fallback }) => !stars && !fallback);
    machine.caller.invoke(
      func,
      required.map((parameter) => new External(parameter.name)),
    );
  }
}

/** The directory above a file's outermost package, which test runners put on `sys.path`. */
function importRoot(cx: Context, path: string): string {
  let directory = dirname(path);
  while (directory !== '/' && cx.isFile(`${directory}/__init__.py`)) directory = dirname(directory);
  return directory;
}

function loadTests(machine: Machine, path: string): Module[] {
  const { cx, loader } = machine;
  // A file that the budget does not reach is still one that will run.
  if (machine.isEmpty) readSource(cx, path);
  loader.searchFirst(importRoot(cx, path));
  const module = machine.isEmpty ? undefined : loader.load(path);
  machine.runTests(module);
  return module ? [module] : [];
}

/** Follows Python files and their local imports. The files share one module cache. */
export function runPython(cx: Context, paths: readonly string[], options: RunOptions = {}): void {
  const { as = 'main' } = options;
  const machine = new Machine(cx, options);
  for (const given of paths) {
    const path = cx.real(given);
    if (as !== 'tests') machine.loader.searchFirst(dirname(path));
    const name = as === 'main' ? '__main__' : basename(path, '.py');
    const modules = as === 'tests' ? loadTests(machine, path) : machine.loader.enter(given, name);
    for (const module of modules) callEach(machine, module, options);
    if (modules.length > 0) cx.unknown('PROJECT_CODE', as === 'tests' ? 'Python tests' : cx.short(path));
  }
}

/** Follows a module as `python -m` runs it. False if the project has no such module. */
export function runPythonModule(cx: Context, name: string, options: RunOptions = {}): boolean {
  const machine = new Machine(cx, options);
  machine.loader.searchFirst(cx.cwd);
  const modules = machine.loader.runModule(name, (options.as ?? 'main') === 'main');
  for (const module of modules) {
    if (options.as === 'tests') machine.runTests(module);
    callEach(machine, module, options);
    cx.unknown('PROJECT_CODE', cx.short(module.path));
  }
  return modules.length > 0;
}

/** Follows code that is given in a command or on standard input. */
export function runInlinePython(cx: Context, text: string, options: ProcessOptions): void {
  vetCode(cx, text, 'inline Python');
  const { loader } = new Machine(cx, options);
  loader.searchFirst(cx.cwd);
  loader.main = loader.inline(text);
  loader.run(loader.main);
  cx.unknown('PROJECT_CODE', 'inline Python');
}

import { Config } from '../../config.ts';
import { Context } from '../../context.ts';
import { OPAQUE } from '../../holes.ts';
import { packageOf } from '../../programs.ts';
import { Report } from '../../report.ts';
import { readSource, vetCode } from '../../sources.ts';
import { toData } from '../data.ts';
import { Bag, External, each, type Value } from '../values.ts';
import { Closure } from './closure.ts';
import { printed } from './library/process.ts';
import { Machine } from './machine.ts';
import type { Site } from './scope.ts';

export interface RunOptions {
  /** What follows the script in `process.argv`. */
  readonly args?: readonly string[];
  /** For a config or set-up file, whose exported functions the tool calls. */
  readonly callsExports?: boolean;
  /** Modules that are loaded first, as `node --require` names them. */
  readonly preload?: readonly string[];
  /** The files are tests, most telling first. The last are left out rather than run past the deadline. */
  readonly areTests?: boolean;
}

const TEST_FILE = /[._-](test|spec)\.\w+$|\/__tests__\/(?!.*setup)/i;

/** Stands for the tool that loads or calls something from outside any file. */
function outside(cx: Context): Site {
  const parsed = { body: [], lineAt: (): number => 1 };
  const module = { path: cx.path('[eval]'), text: '', parsed, isInline: true, object: new Bag() };
  return { module, node: { start: 0, end: 0 } };
}

function start(cx: Context, { args = [], preload = [] }: RunOptions): Machine {
  const machine = new Machine(cx, args);
  for (const specifier of preload) machine.loader.require(specifier, outside(cx));
  return machine;
}

/** What a test file fakes ends with it, as do the modules that were loaded against its fakes. */
function isolated(machine: Machine, work: () => void): void {
  const { mocks, replaced } = machine;
  machine.mocks = new Set(mocks);
  machine.replaced = new Map(replaced);
  machine.loader.forgetting(() => {
    work();
    return [...machine.mocks].some((name) => name.startsWith('/') && !mocks.has(name));
  });
  machine.mocks = mocks;
  machine.replaced = replaced;
}

/** Follows JavaScript or TypeScript files and their local imports. The files share one module cache. */
export function runJavaScript(cx: Context, paths: readonly string[], options: RunOptions = {}): void {
  const machine = start(cx, options);
  for (const [index, path] of paths.entries()) {
    if (options.areTests && index > 0 && cx.analysis.budget.isNearlyOut) {
      cx.unknown('BUDGET', `${paths.length - index} test files were not followed in time`, false);
      return;
    }
    const run = (): void => {
      const exports = machine.loader.enter(path, { isMain: !options.callsExports });
      if (options.callsExports) machine.caller.callBack(exports, outside(cx));
      machine.caller.finish();
    };
    if (TEST_FILE.test(cx.path(path))) isolated(machine, run);
    else run();
    if (!cx.isFile(path)) continue;
    const owner = packageOf(cx.real(path));
    cx.unknown(owner ? 'INSTALLED_TOOL' : 'PROJECT_CODE', owner ?? cx.short(cx.real(path)));
  }
}

/** Follows a gulpfile or a Gruntfile, and then the tasks that are asked for. */
export function runTaskFile(cx: Context, path: string, runner: string, tasks: readonly string[]): void {
  const machine = start(cx, { args: tasks });
  const exports = machine.loader.enter(path, { isMain: false });
  if (runner === 'grunt') machine.caller.callBack(exports, outside(cx), { given: new External(runner), depth: 1 });
  else if (exports instanceof Bag) for (const [name, { value }] of exports.cells) machine.tasks.register(name, [value]);
  for (const task of tasks) machine.tasks.run(task, outside(cx));
  machine.caller.finish();
  cx.unknown('PROJECT_CODE', cx.short(path));
}

/** Follows code that is given in a command or on standard input. With `prints`, its result is printed. */
export function runInlineJavaScript(
  cx: Context,
  text: string,
  options: RunOptions & { readonly prints?: boolean },
): void {
  vetCode(cx, text, 'inline JavaScript');
  const machine = start(cx, options);
  const result = machine.loader.runInline(cx, text);
  machine.caller.finish();
  cx.unknown('PROJECT_CODE', 'inline JavaScript');
  if (options.prints) cx.print(printed(cx, [result]));
}

/** Loads a file for its values alone. It states no effects, and neither do its functions when they are called. */
export function loadQuietly(
  outer: Context,
  path: string,
): { exported: Value; call(callee: Closure, args: readonly Value[]): Value } {
  // What it looks at is still bound. What it finds goes to a report that nobody reads.
  const cx = new Context({ ...outer.analysis, report: new Report() }, outer.frame);
  const machine = new Machine(cx, [], { isQuiet: true });
  const exports = machine.loader.enter(path, { isMain: false });
  const exported = exports instanceof Bag && exports.own('__esModule') ? exports.own('default') : exports;
  return { exported, call: (callee, args) => machine.caller.call(callee, args, outside(cx)) };
}

/** What a configuration file exports, as plain data with holes for what is not constant. */
export function readJavaScriptConfig(cx: Context, path: string): Config | undefined {
  const file = readSource(cx, path);
  if (!file) return undefined;
  const { exported, call } = loadQuietly(cx, path);
  const called = (value: Value): Value => (value instanceof Closure ? call(value, [OPAQUE, OPAQUE]) : value);
  return new Config(file, toData(each(exported, called)));
}

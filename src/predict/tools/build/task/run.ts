import { dirname } from 'node:path';
import type { Config } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { readDotenv } from '../../../dotenv.ts';
import { OPAQUE, PLAIN } from '../../../holes.ts';
import { reportAbsent } from '../../../sources.ts';
import { namesIn } from '../../arguments.ts';
import { findTask, lineage, type Task, type Taskfile } from './taskfile.ts';
import { render, type Variables } from './template.ts';

const MAX_DEPTH = 40;

export interface Run {
  readonly root: Taskfile;
  /** Task's own variables, and those of the command line. */
  readonly given: Variables;
  readonly done: Set<string>;
}

/** A task's variables fall back on the environment. */
class Scope extends Map<string, string> {
  readonly #cx: Context;

  constructor(cx: Context, entries: Iterable<[string, string]>) {
    super(entries);
    this.#cx = cx;
  }

  override get(name: string): string | undefined {
    return super.get(name) ?? this.#cx.env(name);
  }
}

function resolved(cx: Context, entry: Config, scope: Variables): string {
  const command = entry.get('sh');
  if (command.string)
    return command
      .step(cx, 'task')
      .capture((inner) => inner.shell(render(command.string ?? '', scope)))
      .replace(/\n$/, '');
  if (Array.isArray(entry.value)) return entry.strings.map((item) => render(item, scope)).join(' ');
  return typeof entry.value === 'object' && entry.exists ? OPAQUE : render(entry.scalar, scope);
}

function define(cx: Context, variables: Config | undefined, scope: Scope): void {
  for (const [name, entry] of variables?.entries ?? []) scope.set(name, resolved(cx, entry, scope));
}

function withEnvironment(outer: Context, owner: Config, scope: Scope): Context {
  const { via } = outer.frame;
  let cx = outer;
  for (const entry of owner.get('dotenv').items) {
    const here = entry.step(cx, 'task');
    const variables = readDotenv(here, render(entry.string ?? '', scope));
    cx = here.withEnv(variables).with({ via });
    for (const [name, value] of Object.entries(variables)) if (!scope.has(name)) scope.set(name, value);
  }
  for (const [name, entry] of owner.get('env').entries) {
    const value = resolved(cx, entry, scope);
    cx = entry.withoutValue
      .step(cx, 'task')
      .withEnv({ [name]: value })
      .with({ via });
    if (!scope.has(name)) scope.set(name, value);
  }
  return cx;
}

function appliesHere(entry: Config): boolean {
  const systems = entry.get('platforms').strings.map((platform) => platform.split('/')[0] ?? '');
  return systems.length === 0 || systems.some((system) => system === process.platform || /^(amd|arm|386)/.test(system));
}

/** The variables of each round of a `for`. Without one there is a single round. */
function roundsOf(cx: Context, loop: Config, scope: Scope): Scope[] {
  if (!loop.exists) return [scope];
  const variable = loop.get('var').string;
  const listed = Array.isArray(loop.value) ? loop.items.map((item) => resolved(cx, item, scope)) : [PLAIN];
  const items = variable ? namesIn(scope.get(variable)?.replaceAll(loop.get('split').string ?? ' ', ' ')) : listed;
  return items.map((item) => new Scope(cx, [...scope, [loop.get('as').string ?? 'ITEM', item]]));
}

interface Calling {
  readonly run: Run;
  readonly task: Task;
  readonly scope: Scope;
}

function runEntry(cx: Context, entry: Config, { run, task, scope }: Calling, isDependency = false): void {
  const what = entry.get('defer').exists ? entry.get('defer') : entry;
  const called = what.get('task').string ?? (isDependency ? what.string : undefined);
  const command = what.get('cmd').exists ? what.get('cmd') : what.get('sh').exists ? what.get('sh') : what;
  for (const round of appliesHere(entry) ? roundsOf(cx, entry.get('for'), scope) : []) {
    const here = (called === undefined ? command : entry).step(cx, 'task', `task ${task.name}`);
    if (called === undefined) here.shell(render(command.string ?? '', round));
    else {
      const passed = what
        .get('vars')
        .entries.map(([name, value]): [string, string] => [name, resolved(cx, value, round)]);
      const from = called.startsWith(':') ? run.root : task.file;
      runTask(here, run, render(called.replace(/^:/, ''), round), { from, passed });
    }
  }
}

interface Call {
  readonly from?: Taskfile;
  readonly passed?: readonly [string, string][];
}

export function runTask(caller: Context, run: Run, name: string, { from = run.root, passed = [] }: Call = {}): void {
  const task = findTask(caller, from, name, run.given) ?? findTask(caller, run.root, name, run.given);
  if (!task) {
    reportAbsent(caller, name, `the task ${name}`);
    return;
  }
  const { config, file } = task;
  const key = JSON.stringify([file.config.file.path, file.directory, name, passed]);
  if (run.done.has(key) || caller.frame.via.length > MAX_DEPTH || !appliesHere(config)) return;
  run.done.add(key);

  const scope = new Scope(caller, [...run.given, ['TASK', name], ['TASKFILE_DIR', dirname(file.config.file.path)]]);
  let cx = caller.in(file.directory);
  for (const outer of lineage(file)) {
    cx = withEnvironment(cx, outer.config, scope);
    define(cx, outer.inclusion?.get('vars'), scope);
    define(cx, outer.config.get('vars'), scope);
    for (const [variable, value] of run.given) scope.set(variable, value);
  }
  for (const [variable, value] of passed) scope.set(variable, value);
  cx = cx.in(render(config.get('dir').string ?? '', scope) || '.');
  scope.set('TASK_DIR', cx.cwd);
  define(cx, config.get('vars'), scope);
  const calling = { run, task, scope };
  for (const dependency of config.get('deps').items) runEntry(cx, dependency, calling, true);
  cx = withEnvironment(cx, config, scope);
  // Task keeps checksums of a task's sources.
  if (config.get('sources').exists)
    config.get('sources').step(cx, 'task').write(`${run.root.directory}/.task`, { tree: true });
  const isShort = config.string !== undefined || Array.isArray(config.value);
  const lists = isShort ? [config] : ['if', 'preconditions', 'status', 'cmd', 'cmds'].map((field) => config.get(field));
  for (const entry of lists.flatMap(({ items }) => items)) runEntry(cx, entry, calling);
}

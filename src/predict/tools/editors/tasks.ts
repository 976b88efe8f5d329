import { basename, dirname } from 'node:path';
import { shellQuoted } from '../../../quoting.ts';
import { type Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { PLAIN, UNSEEN } from '../../holes.ts';
import { managerOf } from '../packages/version-in-use.ts';

const PLATFORM = process.platform === 'darwin' ? 'osx' : 'linux';

/** The tasks in the `.vscode/tasks.json` of the folder `cx.cwd`. */
export const tasksOf = (cx: Context): Config[] => readConfig(cx, '.vscode/tasks.json')?.get('tasks').items ?? [];

/** What the editor calls a task, and what `dependsOn` names it by. */
export const labelOf = (task: Config): string =>
  task.get('label').string ??
  (task.get('script').string ? `npm: ${task.get('script').string}` : task.get('command').string) ??
  'task';

export const runsOnOpen = (task: Config): boolean => task.get('runOptions', 'runOn').string === 'folderOpen';

/** A task's settings, strongest first: its own for this system, its own, then the same for the whole file. */
function layersOf(cx: Context, task: Config): Config[] {
  const file = readConfig(cx, task.file.path);
  return [task, ...(file ? [file] : [])].flatMap((layer) => [layer.get(PLATFORM), layer]);
}

function variable(cx: Context, name: string): string {
  if (name.startsWith('env:')) return cx.env(name.slice('env:'.length)) ?? '';
  if (/^(workspaceFolder|workspaceRoot|fileWorkspaceFolder|cwd)$/.test(name)) return cx.cwd;
  if (name === 'workspaceFolderBasename') return basename(cx.cwd);
  if (name === 'userHome') return cx.places.home;
  if (name === 'pathSeparator' || name === '/') return '/';
  if (/^file(Dirname)?$/.test(name)) return cx.path(PLAIN);
  if (/^(input|config|command):|^selectedText$/.test(name)) return UNSEEN;
  // The editor leaves a name that it does not know for the shell.
  return /^(file|relativeFile|lineNumber)/.test(name) ? PLAIN : `\${${name}}`;
}

/** A command or an argument is text, or an object that holds the text and says how to quote it. */
function wordOf(folder: Context, word: Config | undefined): string {
  const text = word?.string ?? word?.get('value').strings.join(' ') ?? '';
  return text.replace(/\$\{([^}]+)\}/g, (_, name: string) => variable(folder, name));
}

/** The editor quotes an argument only when it has a space, so any other is still shell text. */
function shellWord(folder: Context, word: Config): string {
  const text = wordOf(folder, word);
  if (word.get('quoting').string === 'weak') return `"${text}"`;
  return word.string === undefined || /^[^"']* [^"']*$/.test(text) ? shellQuoted(text) : text;
}

function runCommand(outer: Context, task: Config): void {
  const layers = layersOf(outer, task);
  const setting = (...keys: string[]): Config | undefined =>
    layers.map((layer) => layer.get(...keys)).find(({ exists }) => exists);
  const [type = 'process', command] = [setting('type')?.string, setting('command')];
  const folder = (command ?? task.get('script')).step(outer, 'task', labelOf(task));
  const variables = layers.toReversed().flatMap((layer) => layer.get('options', 'env').entries);
  const cx = folder
    .in(wordOf(folder, setting('options', 'cwd') ?? task.get('path')) || '.')
    .withEnv(Object.fromEntries(variables.map(([name, value]) => [name, wordOf(folder, value)])));
  const args = setting('args')?.items ?? [];
  if (type === 'npm') {
    const script = task.get('script').string ?? '';
    cx.run([managerOf(cx, folder.cwd), ...(script === 'install' ? [] : ['run']), script]);
  } else if (type === 'shell') {
    const text = [wordOf(folder, command), ...args.map((word) => shellWord(folder, word))].join(' ');
    const shell = wordOf(folder, setting('options', 'shell', 'executable')) || 'sh';
    if (command) cx.run([shell, ...(setting('options', 'shell', 'args')?.strings ?? ['-c']), text]);
  } else if (type === 'process') cx.run([command, ...args].map((word) => wordOf(folder, word)));
  else cx.unknown('UNMODELLED', `a task of type ${type}`);
}

function runDependency(cx: Context, dependency: Config, done: Set<unknown>): void {
  const label = dependency.string ?? labelOf(dependency);
  const task = tasksOf(cx).find((other) => labelOf(other) === label);
  if (task) runOnce(cx, task, done);
  // The editor makes a task of each package script, without any entry in the file.
  else if (label.startsWith('npm: '))
    dependency.step(cx, 'task', label).run([managerOf(cx, cx.cwd), 'run', label.slice('npm: '.length)]);
  else dependency.step(cx, 'task').unknown('ABSENT', `the task ${label}`);
}

function runOnce(cx: Context, task: Config, done: Set<unknown>): void {
  if (done.has(task.value)) return;
  done.add(task.value);
  for (const dependency of task.get('dependsOn').items) runDependency(cx, dependency, done);
  runCommand(cx, task);
}

/** Follows one of `tasksOf`, after the tasks that it depends on. */
export function runTask(cx: Context, task: Config): void {
  const directory = dirname(task.file.path);
  runOnce(basename(directory) === '.vscode' ? cx.in(dirname(directory)) : cx, task, new Set());
}

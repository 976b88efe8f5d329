import { basename } from 'node:path';
import { readConfig } from '../../predict/config.ts';
import type { Context } from '../../predict/context.ts';
import { Justfile } from '../../predict/tools/build/just/justfile.ts';
import { labelOf, runsOnOpen, runTask, tasksOf } from '../../predict/tools/editors/tasks.ts';
import { type Entry, type Finder, typed, typedForEach } from '../entry.ts';

const editorTasks = (cx: Context): Entry[] =>
  tasksOf(cx.in('..')).map((task) => ({
    name: labelOf(task),
    line: task.get(task.get('label').exists ? 'label' : 'command').line,
    trigger: runsOnOpen(task) ? 'folder-open' : undefined,
    start: (top) => runTask(top, task),
  }));

const recipes = (cx: Context, path: string): Entry[] =>
  [...new Justfile(cx, path).recipes.values()].map(({ name, header }) =>
    typed(cx, ['just', name], { line: header.source === cx.real(path) ? header.line : undefined }),
  );

export const tasks: readonly Finder[] = [
  { kind: 'task', files: /\/\.vscode\/tasks\.json$/, entries: editorTasks },
  { kind: 'task', files: /\/\.?justfile$/i, entries: recipes },
  {
    kind: 'task',
    files: /\/[Tt]askfile(\.dist)?\.ya?ml$/,
    entries: (cx, path) => typedForEach(cx, readConfig(cx, path)?.get('tasks'), ['task', '-t', basename(path)]),
  },
];

import { basename } from 'node:path';
import { readCommandTable } from '../../code/javascript/commands.ts';
import { runJavaScript } from '../../code/javascript/index.ts';
import { Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { readSource, type SourceFile } from '../../sources.ts';
import { stagedFiles } from './staged.ts';

export interface Task {
  /** The context at the task's line. */
  readonly cx: Context;
  readonly command: string;
  /** The files that are added to the command. */
  readonly files: readonly string[];
}

const commandsIn = (tasks: Config): Config[] =>
  Array.isArray(tasks.value) ? tasks.items.flatMap(commandsIn) : [tasks];

function fromData(cx: Context, config: Config | undefined): Task[] {
  return (config?.entries ?? []).flatMap(([glob, tasks]) =>
    commandsIn(tasks).map((task) => ({
      cx: task.step(cx, 'task', 'lint-staged'),
      command: task.string ?? '',
      files: stagedFiles(glob),
    })),
  );
}

/** A function is given the files, and puts them in its commands itself. */
function fromScript(cx: Context, file: SourceFile): Task[] {
  const table = new Config(file, undefined);
  const filesFor = (glob: string): string[] => stagedFiles(glob).map((path) => cx.path(path));
  runJavaScript(cx, [file.path], { callsExports: true });
  return readCommandTable(cx, file.path, filesFor).map(({ key, text, isComputed }) => ({
    cx: table.get(key).step(cx, 'task', 'lint-staged'),
    command: text,
    files: isComputed ? [] : stagedFiles(key),
  }));
}

export function tasksIn(cx: Context, path: string): Task[] {
  const file = readSource(cx, path);
  if (!file) return [];
  if (/\.[cm]?[jt]s$/.test(path)) return fromScript(cx, file);
  if (basename(path) !== 'package.json')
    return fromData(cx, readConfig(cx, path, path.endsWith('.json') ? 'json' : 'yaml'));
  // A tree may hold broken manifests as fixtures, which lint-staged passes over.
  return file.text.includes('"lint-staged"') ? fromData(cx, readConfig(cx, path)?.get('lint-staged')) : [];
}

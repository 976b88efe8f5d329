import { dirname } from 'node:path';
import { type Config, readConfig } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { runsFetched } from '../../../fetched.ts';
import { render, type Variables } from './template.ts';

export const NAMES = ['yml', 'yaml', 'dist.yml', 'dist.yaml'].flatMap((end) => [`Taskfile.${end}`, `taskfile.${end}`]);

/** A Taskfile as it was reached: the root one, or one that another includes. */
export interface Taskfile {
  readonly config: Config;
  readonly directory: string;
  readonly parent?: Taskfile;
  readonly inclusion?: Config;
}

export interface Task {
  readonly name: string;
  readonly config: Config;
  readonly file: Taskfile;
}

export const lineage = (file: Taskfile): Taskfile[] => (file.parent ? [...lineage(file.parent), file] : [file]);

export function readTaskfile(cx: Context, path: string): Config | undefined {
  const found = [path, ...NAMES.map((name) => `${path}/${name}`)].find((candidate) => cx.isFile(candidate));
  return found === undefined ? undefined : readConfig(cx, found, 'yaml');
}

function include(cx: Context, parent: Taskfile, inclusion: Config, variables: Variables): Taskfile | undefined {
  const path = render(inclusion.string ?? inclusion.get('taskfile').string ?? '', variables).replace(
    /^~/,
    cx.places.home,
  );
  const here = cx.in(dirname(parent.config.file.path));
  if (/^https?:|^git@/.test(path)) {
    inclusion.step(cx, 'task').connect(path);
    runsFetched(inclusion.step(cx, 'task'), 'a remote Taskfile', 'is included');
    return undefined;
  }
  const config = readTaskfile(here, path);
  if (!config || lineage(parent).some((outer) => outer.config.file.path === config.file.path)) return undefined;
  const directory = inclusion.get('dir').string;
  return {
    config,
    parent,
    inclusion,
    directory: directory ? here.path(render(directory, variables)) : parent.directory,
  };
}

function answersTo(pattern: string, name: string): boolean {
  const [start = '', ...rest] = pattern.split('*');
  return rest.length === 0 ? pattern === name : name.startsWith(start) && name.endsWith(rest.at(-1) ?? '');
}

export function findTask(cx: Context, file: Taskfile, name: string, variables: Variables): Task | undefined {
  cx.analysis.budget.spend();
  const tasks = file.config.get('tasks');
  const own = tasks.get(name).exists
    ? tasks.get(name)
    : tasks.entries.find(([key, task]) => answersTo(key, name) || task.get('aliases').strings.includes(name))?.[1];
  if (own) return { name, config: own, file };
  for (const [namespace, inclusion] of file.config.get('includes').entries) {
    const prefix = [namespace, ...inclusion.get('aliases').strings].find((word) => `${name}:`.startsWith(`${word}:`));
    const inner = inclusion.get('flatten').value ? name : prefix && (name.slice(prefix.length + 1) || 'default');
    const included = inner && include(cx, file, inclusion, variables);
    const found = included && findTask(cx, included, inner, variables);
    if (found) return found;
  }
  return undefined;
}

import { basename } from 'node:path';
import type { Node } from 'oxc-parser';
import { type Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { PLAIN } from '../../holes.ts';
import { lineFinder } from '../../lines.ts';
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

/** The commands that a value spells out. A function is given the files, and puts them in its commands itself. */
function spelledOut(
  node: Node | null,
  files: string[],
  isReturned = false,
): { start: number; command: string; files: string[] }[] {
  const within = (nodes: (Node | null)[], returned = isReturned) =>
    nodes.flatMap((inner) => spelledOut(inner, files, returned));
  switch (node?.type) {
    case 'Literal':
      return [{ start: node.start, command: String(node.value), files: isReturned ? [] : files }];
    case 'TemplateLiteral': {
      const command = node.quasis.map(({ value }) => value.cooked).join(isReturned ? files.join(' ') : PLAIN);
      return [{ start: node.start, command, files: isReturned ? [] : files }];
    }
    case 'ArrayExpression':
      return within(node.elements);
    case 'ConditionalExpression':
      return within([node.consequent, node.alternate]);
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
      return within([node.body], true);
    case 'BlockStatement':
      return within(node.body);
    case 'ReturnStatement':
      return within([node.argument]);
    case 'CallExpression':
      return within(node.arguments.filter(({ type }) => type === 'ArrowFunctionExpression'));
    default:
      return [];
  }
}

/** Takes each property whose name looks like a glob for a task. What the script computes is project code. */
function fromScript(cx: Context, { path, text }: SourceFile): Task[] {
  const { parseSync, Visitor } = require('oxc-parser') as typeof import('oxc-parser');
  const lineAt = lineFinder(text);
  const tasks: Task[] = [];
  cx.run(['node', path]);
  cx.unknown('PROJECT_CODE', cx.short(path));
  new Visitor({
    Property({ key, value }) {
      if (key.type !== 'Literal' || !/[*.]/.test(String(key.value))) return;
      for (const { start, command, files } of spelledOut(value, stagedFiles(String(key.value)))) {
        const step = { source: path, line: lineAt(start), text: command, label: 'lint-staged' };
        tasks.push({ cx: cx.at({ ...step, mechanism: 'task' }), command, files });
      }
    },
  }).visit(parseSync(path, text).program);
  return tasks;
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

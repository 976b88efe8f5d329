import type { Config } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { readSource } from '../../../sources.ts';
import { normalized } from '../environment.ts';
import { firstOf, pyproject, settingsIn } from '../settings.ts';
import { type Requirement, requirementsAt } from './requirements.ts';

/** Which optional lists of dependencies are wanted. */
export type Selection = (name: string) => boolean;

export const selecting = (names: readonly string[]): Selection => {
  const wanted = names.flatMap((name) => name.split(/[,\s]+/)).map(normalized);
  return (name) => wanted.includes(normalized(name));
};

export const selected = (table: Config, isWanted: Selection): Config[] =>
  table.entries.filter(([name]) => isWanted(name)).map(([, list]) => list);

export function projectName(cx: Context): string | undefined {
  const file = pyproject(cx);
  const own = firstOf(file.get('project', 'name'), file.get('tool', 'poetry', 'name')).string;
  return own ?? settingsIn(cx, 'setup.cfg').get('metadata', 'name').string;
}

/** A dependency in the form that Poetry, Pipenv, PDM and uv share: a version, or a table that says where it is. */
export function fromTable(cx: Context, name: string, entry: Config): Requirement {
  const common = { cx, name: normalized(name), marker: firstOf(entry.get('markers'), entry.get('marker')).string };
  const url = firstOf(entry.get('git'), entry.get('url'), entry.get('file')).string;
  const path = firstOf(entry.get('path'), entry.get('directory'), entry.get('editable')).string;
  if (url?.includes('://') || url?.includes('@')) return { ...common, kind: 'url', location: url };
  if (path === undefined) return { ...common, kind: 'named', specifier: entry.string ?? entry.get('version').string };
  const isEditable = Boolean(entry.get('editable').value ?? entry.get('develop').value);
  return { ...common, kind: 'local', location: cx.path(path), isEditable };
}

export const fromTables = (cx: Context, table: Config): Requirement[] =>
  table.entries
    .filter(([name, entry]) => name !== 'python' && entry.get('optional').value !== true)
    .map(([name, entry]) => fromTable(entry.withoutValue.step(cx, 'config'), name, entry));

/** What the project in this directory declares that it needs. */
export function dependenciesOf(cx: Context, extras: Selection): Requirement[] {
  const [file, setup] = [pyproject(cx), settingsIn(cx, 'setup.cfg')];
  const lists = [
    file.get('project', 'dependencies'),
    setup.get('options', 'install_requires'),
    ...selected(file.get('project', 'optional-dependencies'), extras),
    ...selected(setup.get('options.extras_require'), extras),
  ];
  const own = normalized(projectName(cx) ?? '');
  // An extra may include the project's other extras by naming the project.
  const toItself = (found: Requirement): Requirement =>
    found.name === own ? { ...found, kind: 'local', location: cx.cwd } : found;
  return [
    ...lists.flatMap((list) => requirementsAt(cx, list)).map(toItself),
    ...fromTables(cx, file.get('tool', 'poetry', 'dependencies')),
  ];
}

/** The requirements of dependency groups (PEP 735), with the groups that they include. */
export function groupsOf(cx: Context, groups: Selection): Requirement[] {
  const table = pyproject(cx).get('dependency-groups');
  const names = new Set(table.entries.map(([name]) => name).filter(groups));
  for (const name of names)
    for (const item of table.get(name).items) for (const other of item.get('include-group').strings) names.add(other);
  return [...names].flatMap((name) => requirementsAt(cx, table.get(name)));
}

/** An entry point as setup.py and setup.cfg write it: `name = module:function`. */
const ENTRY_POINT = /(?<![\w.-])([\w.-]+) *= *[\w.]+:[\w.]+/g;

/** The names of the programs that installing the project provides. */
export function programsOf(cx: Context): string[] {
  const file = pyproject(cx);
  const tables = [
    file.get('project', 'scripts'),
    file.get('project', 'gui-scripts'),
    file.get('tool', 'poetry', 'scripts'),
  ];
  const lists = [
    settingsIn(cx, 'setup.cfg').get('options.entry_points', 'console_scripts').string,
    /console_scripts([^\]]*)/.exec(readSource(cx, 'setup.py')?.text ?? '')?.[1],
  ];
  return [
    ...tables.flatMap(({ entries }) => entries.map(([name]) => name)),
    ...Array.from(lists.join('\n').matchAll(ENTRY_POINT), ([, name = '']) => name),
  ];
}

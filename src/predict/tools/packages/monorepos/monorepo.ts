import { dirname } from 'node:path';
import type { Context } from '../../../context.ts';
import { reportAbsent } from '../../../sources.ts';
import { type Package, packageAt } from '../manifest.ts';
import { managerOf } from '../version-in-use.ts';
import { declaredWorkspaces, membersIn, pnpmWorkspaces } from '../workspaces.ts';

/** A repository of packages, as a task runner sees it. */
export interface Monorepo {
  /** In its root. */
  readonly cx: Context;
  readonly manager: string;
  readonly root: Package | undefined;
  readonly members: readonly Package[];
}

/** `patterns` are the runner's own list of packages, which takes the place of the manager's. */
export function monorepoAt(cx: Context, patterns: readonly string[] = []): Monorepo {
  const declared = [...pnpmWorkspaces(cx, cx.cwd), ...declaredWorkspaces(cx, cx.cwd)];
  const members = membersIn(cx, cx.cwd, patterns.length > 0 ? patterns : declared);
  return { cx, manager: managerOf(cx, cx.cwd), root: packageAt(cx, '.'), members };
}

/** The context in the nearest directory that has a runner's file. */
export function rootWith(cx: Context, name: string): Context | undefined {
  const path = cx.findUp(name);
  if (!path) reportAbsent(cx, name);
  return path ? cx.in(dirname(path)) : undefined;
}

/** Has the manager run a script, if the package has it. */
export function runThroughManager(
  { cx, manager }: Monorepo,
  owner: Package,
  script: string,
  extra: readonly string[] = [],
): void {
  if (!owner.manifest.get('scripts', script).string) return;
  const dashes = manager === 'npm' && extra.length > 0 ? ['--'] : [];
  cx.in(owner.directory).run([manager, 'run', script, ...dashes, ...extra]);
}

export interface Task {
  readonly owner: Package;
  readonly name: string;
}

/** These tasks and all that they need, each once, and each after those that it needs. */
export function inOrder(wanted: readonly Task[], needs: (task: Task) => readonly Task[]): Task[] {
  const seen = new Set<string>();
  const ordered: Task[] = [];
  function visit(task: Task): void {
    const id = `${task.owner.directory}\0${task.name}`;
    if (seen.has(id)) return;
    seen.add(id);
    for (const needed of needs(task)) visit(needed);
    ordered.push(task);
  }
  for (const task of wanted) visit(task);
  return ordered;
}

export const tasksFor = (owners: readonly Package[], names: readonly string[]): Task[] =>
  owners.flatMap((owner) => names.map((name) => ({ owner, name })));

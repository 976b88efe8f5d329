import { dirname } from 'node:path';
import type { Context } from '../../context.ts';
import { findProgram } from '../../programs.ts';
import { packageAt } from './manifest.ts';

/** The version that a project's `packageManager` field asks for. */
export function pinnedVersion(cx: Context, root: string, manager: string): string | undefined {
  const field = packageAt(cx, root)?.manifest.get('packageManager').string;
  return field?.startsWith(`${manager}@`) ? /@(\d+\.\d+\.\d+)/.exec(field)?.[1] : undefined;
}

/** The version of the manager on PATH, when it was installed as an npm package. */
export function installedVersion(cx: Context, manager: string): string | undefined {
  const program = findProgram(cx, manager);
  const owner = program === undefined ? undefined : packageAt(cx, dirname(dirname(cx.real(program))));
  return owner?.name === manager ? owner.manifest.get('version').string : undefined;
}

const MARKERS = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
};

/** The manager that other tools pick for a project: the one that it asks for, else the one whose files it has. */
export function managerOf(cx: Context, root: string): string {
  const asked = /^(npm|pnpm|yarn|bun)@/.exec(packageAt(cx, root)?.manifest.get('packageManager').string ?? '')?.[1];
  const isThere = (name: string): boolean => cx.isFile(`${root}/${name}`);
  return asked ?? Object.entries(MARKERS).find(([, names]) => names.some(isThere))?.[0] ?? 'npm';
}

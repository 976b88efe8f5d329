import { basename } from 'node:path';
import { readConfig } from '../../predict/config.ts';
import type { Context } from '../../predict/context.ts';
import { namesIn } from '../../predict/tools/arguments.ts';
import { NPM_INSTALLER } from '../../predict/tools/packages/npm-installer.ts';
import { type Finder, isPartOfLarger, typed } from '../entry.ts';

const MANAGER_BY_FILE: Readonly<Record<string, string>> = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
  'npm-shrinkwrap.json': 'npm',
};

function managerOf(cx: Context): string {
  const manifest = readConfig(cx, cx.path(cx.places.workspace ?? '.', 'package.json'));
  const pinned = /^(npm|pnpm|yarn|bun)@/.exec(manifest?.get('packageManager').string ?? '')?.[1];
  return MANAGER_BY_FILE[basename(cx.findUp(...Object.keys(MANAGER_BY_FILE)) ?? '')] ?? pinned ?? 'npm';
}

export const packageScripts: Finder = {
  kind: 'package-script',
  files: /\/package\.json$/,
  entries(cx, path) {
    const manifest = readConfig(cx, path);
    if (!manifest) return [];
    const manager = managerOf(cx);
    const onInstall = namesIn(NPM_INSTALLER.rootEvents);
    // The names leave the manager out, so that changing it does not replace every entry.
    const scripts = manifest.get('scripts').entries.map(([name, { line }]) => {
      const trigger = onInstall.includes(name) ? 'install' : undefined;
      return typed(cx, [manager, 'run', name], { name: `run ${name}`, line, trigger });
    });
    const hasOwnLock = Object.keys(MANAGER_BY_FILE).some((name) => cx.isFile(name));
    if (!hasOwnLock && isPartOfLarger(cx, 'package.json')) return scripts;
    return [typed(cx, [manager, 'install'], { name: 'install', trigger: 'install' }), ...scripts];
  },
};

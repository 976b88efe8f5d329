import { dirname } from 'node:path';
import { readConfig } from '../../predict/config.ts';
import { namesIn } from '../../predict/tools/arguments.ts';
import { NPM_INSTALLER } from '../../predict/tools/packages/npm-installer.ts';
import { managerOf } from '../../predict/tools/packages/version-in-use.ts';
import { type Finder, isPartOfLarger, typed } from '../entry.ts';

const LOCKFILES = namesIn('package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb');

export const packageScripts: Finder = {
  kind: 'package-script',
  files: /\/package\.json$/,
  entries(cx, path) {
    const manifest = readConfig(cx, path);
    if (!manifest) return [];
    const isRoot = LOCKFILES.some((name) => cx.isFile(name)) || !isPartOfLarger(cx, 'package.json');
    const outer = isRoot ? path : cx.in('..').findUp('package.json');
    const manager = managerOf(cx, dirname(outer ?? path));
    const onInstall = namesIn(NPM_INSTALLER.rootEvents);
    // The names leave the manager out, so that changing it does not replace every entry.
    const scripts = manifest.get('scripts').entries.map(([name, { line }]) => {
      const trigger = onInstall.includes(name) ? 'install' : undefined;
      return typed(cx, [manager, 'run', name], { name: `run ${name}`, line, trigger });
    });
    if (!isRoot) return scripts;
    return [typed(cx, [manager, 'install'], { name: 'install', trigger: 'install' }), ...scripts];
  },
};

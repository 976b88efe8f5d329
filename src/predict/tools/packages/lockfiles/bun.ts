import { readConfig } from '../../../config.ts';
import { dependenciesOf, packageAt } from '../manifest.ts';
import type { Session } from '../session.ts';
import { fitsPlatform, isRemote, type Locked, type Lockfile, splitId } from './lockfile.ts';

/** Reads the text format. With only the older, binary bun.lockb, no version is known. */
export function readBunLock({ cx, root }: Session): Lockfile | undefined {
  const lock = readConfig(cx, `${root}/bun.lock`);
  if (!lock) return undefined;
  const hasModules = cx.kind(`${root}/node_modules`) !== undefined;
  const packages = lock.get('packages').entries.flatMap(([path, entry]): Locked[] => {
    const [name, version] = splitId(entry.get(0).string ?? '');
    const fits = fitsPlatform(entry.get(2, 'os').strings, entry.get(2, 'cpu').strings);
    if (!fits || /^(workspace|link|file):/.test(version)) return [];
    const isolated = `node_modules/.bun/${name.replace('/', '+')}@${version}/node_modules/${name}`;
    const hoisted = path.replace(/(@[^/]+\/)?[^/]+/g, 'node_modules/$&');
    const directory = cx.kind(`${root}/node_modules/.bun`) ? isolated : hoisted;
    const onDisk = hasModules ? packageAt(cx, `${root}/${directory}`)?.manifest.get('version').string : undefined;
    const address = [version, entry.get(1).string ?? ''].find(isRemote);
    return [{ name, version, key: `"${path}": [`, address, isInstalled: onDisk === version, directory }];
  });
  const own = lock.get('workspaces').entries.flatMap(([, workspace]) => dependenciesOf(workspace));
  const requests = new Set(own.map(([name, range]) => `${name}@${range.string}`));
  return { file: lock.file, packages, requests, listsOwnRequests: true };
}

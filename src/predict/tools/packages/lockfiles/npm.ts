import { type Config, readConfig } from '../../../config.ts';
import { dependenciesOf } from '../manifest.ts';
import type { Session } from '../session.ts';
import { fitsPlatform, isRemote, type Locked, type Lockfile } from './lockfile.ts';

const MODULES = 'node_modules/';

/** The first format nests packages by name. Later ones list them by directory. */
function nestedEntries(parent: Config, above = ''): [string, Config][] {
  return parent.get('dependencies').entries.flatMap(([name, entry]): [string, Config][] => {
    const directory = above + MODULES + name;
    return [[directory, entry], ...nestedEntries(entry, `${directory}/`)];
  });
}

export function readNpmLock({ cx, root, settings }: Session): Lockfile | undefined {
  if (!settings.isOn('package-lock', true)) return undefined;
  const lock = readConfig(cx, `${root}/npm-shrinkwrap.json`) ?? readConfig(cx, `${root}/package-lock.json`);
  if (!lock) return undefined;
  const isFlat = lock.get('packages').exists;
  const entries = isFlat ? lock.get('packages').entries : nestedEntries(lock);
  const state = readConfig(cx, `${root}/${MODULES}.package-lock.json`)?.get('packages');

  function lockedAt(directory: string, entry: Config): Locked {
    const version = entry.get('version').string ?? '';
    const address = entry.get('resolved').string ?? version;
    const alias = directory.slice(directory.lastIndexOf(MODULES) + MODULES.length);
    const hasScript = isFlat ? entry.get('hasInstallScript').value === true : undefined;
    // npm's own list of what it installed spares a look at each package, except at those that matter most.
    const onDisk =
      state && !hasScript ? state.get(directory) : readConfig(cx, `${root}/${directory}/package.json`, 'json');
    return {
      name: entry.get('name').string ?? alias,
      version,
      key: `"${isFlat ? directory : alias}": {`,
      address: isRemote(address) ? address : undefined,
      hasScript,
      isDev: entry.get('dev').value === true,
      isInstalled: onDisk?.get('version').string === version,
      directory,
    };
  }

  const own = entries.filter(([directory]) => !directory.includes(MODULES) && !directory.startsWith('..'));
  const requests = own.flatMap(([, entry]) => dependenciesOf(entry).map(([name, range]) => `${name}@${range.string}`));
  const packages = entries
    .filter(([directory, entry]) => directory.includes(MODULES) && !entry.get('link').value)
    .filter(([, entry]) => fitsPlatform(entry.get('os').strings, entry.get('cpu').strings))
    .map(([directory, entry]) => lockedAt(directory, entry));
  return { file: lock.file, packages, requests: new Set(requests), listsOwnRequests: true };
}

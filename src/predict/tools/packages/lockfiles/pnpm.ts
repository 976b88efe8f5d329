import { readSource } from '../../../sources.ts';
import type { Session } from '../session.ts';
import { fitsPlatform, type Locked, type Lockfile, splitId, unquoted } from './lockfile.ts';

// pnpm writes one fixed layout, which patterns read a hundred times faster than a YAML parser does.

const sectionsOf = (text: string, names: RegExp): string =>
  text
    .split(/\n(?=\w)/)
    .filter((section) => names.test(section))
    .join('\n');

const entriesOf = (text: string): string[] =>
  sectionsOf(text, /^packages:/)
    .split(/\n {2}(?=\S)/)
    .slice(1);

const keyOf = (entry: string): string => (entry.split('\n', 1)[0] as string).trimEnd();

const listIn = (entry: string, field: RegExp): string[] => field.exec(entry)?.[1]?.split(',').map(unquoted) ?? [];

function idOf(key: string): [name: string, version: string] {
  const id = unquoted(key.replace(/:$/, '')).replace(/^\/|\(.*/g, '');
  const [, name, version] = /^((?:@[^/]+\/)?[^/@]+)\/(\d[^_]*)/.exec(id) ?? [];
  return name && version ? [name, version] : splitId(id);
}

export function readPnpmLock({ cx, root }: Session): Lockfile | undefined {
  const file = readSource(cx, `${root}/pnpm-lock.yaml`);
  if (!file) return undefined;
  const installed = new Set(entriesOf(readSource(cx, `${root}/node_modules/.pnpm/lock.yaml`)?.text ?? '').map(keyOf));
  const flagsScripts = /^lockfileVersion: '?[5-8]\./.test(file.text);
  const packages = entriesOf(file.text)
    .filter((entry) => fitsPlatform(listIn(entry, / os: \[(.*)\]/), listIn(entry, / cpu: \[(.*)\]/)))
    .filter((entry) => !entry.includes('type: directory'))
    .map((entry): Locked => {
      const key = keyOf(entry);
      const [name, version] = idOf(key);
      return {
        name,
        version,
        key,
        address: /\b(?:tarball|repo): '?(?!file:)([^\s,'}]+)/.exec(entry)?.[1],
        hasScript: flagsScripts ? entry.includes('requiresBuild: true') : undefined,
        isDev: entry.includes(' dev: true'),
        isInstalled: installed.has(key),
        directory: `node_modules/.pnpm/${name.replace('/', '+')}@${version}/node_modules/${name}`,
      };
    });
  const own = sectionsOf(file.text, /^(importers|\w*ependencies):/).matchAll(/^ +(\S+):\r?\n +specifier: (.*)/gm);
  const requests = new Set([...own].map(([, name = '', range = '']) => `${unquoted(name)}@${unquoted(range)}`));
  return { file, packages, requests, listsOwnRequests: true };
}

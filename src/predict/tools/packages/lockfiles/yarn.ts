import { readConfig } from '../../../config.ts';
import { readSource } from '../../../sources.ts';
import type { Session } from '../session.ts';
import { fitsPlatform, isRemote, type Locked, type Lockfile, splitId, unquoted } from './lockfile.ts';

const captured = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match[1] ?? '');

/** What Yarn's own state files list as installed: addresses in Classic, and `name@npm:version` in Berry. */
function installedIn({ cx, root }: Session): Set<string> {
  const classic = readConfig(cx, `${root}/node_modules/.yarn-integrity`)?.get('lockfileEntries');
  if (classic) return new Set(classic.entries.flatMap(([, address]) => address.strings));
  const state = readSource(cx, `${root}/node_modules/.yarn-state.yml`)?.text;
  if (state) return new Set(captured(state, /^"(.*)":/gm).map((id) => id.replace(/virtual:\w+#/, '')));
  // A project may commit its .pnp.cjs, so only the install state shows that builds have run here.
  const map = cx.isFile(`${root}/.yarn/install-state.gz`) ? readSource(cx, `${root}/.pnp.cjs`)?.text : undefined;
  const pairs = (map ?? '').matchAll(/\["([^"]+)", "(?:virtual:\w+#)?(npm:[^"]+)"\]/g);
  return new Set([...pairs].map(([, name, reference]) => `${name}@${reference}`));
}

/** Reads both formats. Neither records which packages have scripts. */
export function readYarnLock(session: Session): Lockfile | undefined {
  const file = readSource(session.cx, `${session.root}/yarn.lock`);
  if (!file) return undefined;
  const installed = installedIn(session);
  const requests = new Set<string>();
  const packages: Locked[] = [];
  for (const entry of file.text.split(/\n(?=\S)/)) {
    if (/^(#|__metadata|\s*$)/.test(entry)) continue;
    const key = (entry.split('\n', 1)[0] as string).trimEnd();
    const patterns = key.replace(/:$/, '').split(', ').map(unquoted);
    for (const pattern of patterns) requests.add(pattern).add(pattern.replace('@npm:', '@'));
    const resolved = unquoted(/^ {2}(?:resolved|resolution:) (.*)/m.exec(entry)?.[1] ?? '');
    const address = isRemote(resolved) ? resolved : splitId(resolved)[1];
    const fits = fitsPlatform(captured(entry, /\bos=(\w+)/g), captured(entry, /\bcpu=(\w+)/g));
    // A build for musl has a twin for glibc, which stands for both.
    if (!fits || entry.includes('libc=musl') || /^($|workspace:|patch:|link:|portal:)/.test(address)) continue;
    const [name] = splitId(patterns[0] as string);
    packages.push({
      name,
      version: unquoted(/^ {2}version:? (.*)/m.exec(entry)?.[1] ?? ''),
      key,
      address: isRemote(address) ? address : /__archiveUrl=https?%3A%2F%2F([\w.-]+)/.exec(address)?.[1],
      isInstalled: installed.has(resolved),
      directory: `node_modules/${name}`,
    });
  }
  return { file, packages, requests, listsOwnRequests: false };
}

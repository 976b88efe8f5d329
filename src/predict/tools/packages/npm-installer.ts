import { PLAIN } from '../../holes.ts';
import { BUILD_EVENTS, type BuildPolicy, runLifecycle } from './builds.ts';
import { globalPrefix } from './exec.ts';
import type { Installer } from './install.ts';
import { readNpmLock } from './lockfiles/npm.ts';
import { packageAt } from './manifest.ts';
import { contactRegistry } from './registry.ts';
import type { Session } from './session.ts';
import { satisfies } from './spec.ts';
import { installedVersion } from './version-in-use.ts';

/** npm 11 skips what `allowScripts` denies, and runs the rest. A denial of only some versions is not relied on. */
function buildPolicy({ cx, root, settings }: Session): BuildPolicy {
  const entries = packageAt(cx, root)?.manifest.get('allowScripts').entries ?? [];
  const never = entries.filter(([, { value }]) => value === false).map(([name]) => name);
  if (never.length === 0 || settings.isOn('dangerously-allow-all-scripts')) return {};
  return satisfies(installedVersion(cx, 'npm'), '>=11.19') ? { never } : {};
}

export const NPM_INSTALLER: Installer = {
  lockfile: 'package-lock.json',
  rootEvents: `${BUILD_EVENTS} prepublish preprepare prepare postprepare`,
  memberEvents: 'preinstall prepare install postinstall',
  runsOnEdit: ['members'],
  readLock: readNpmLock,
  buildPolicy,
  writeGlobal(session, names) {
    const { prefix, cx } = globalPrefix(session);
    for (const name of names)
      cx.write(`${prefix}/lib/node_modules/${/:|^$/.test(name) ? PLAIN : name}`, { tree: true });
    cx.write(`${prefix}/bin/*`);
  },
  finish(session, hasChanged) {
    const { cx, root, settings } = session;
    const owner = packageAt(cx, root);
    if (settings.isOn('audit', true)) contactRegistry(session);
    if (!owner || !hasChanged || settings.isOn('ignore-scripts')) return;
    runLifecycle(session, owner, 'predependencies dependencies postdependencies');
  },
};

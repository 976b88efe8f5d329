import { runsFetched } from '../../fetched.ts';
import { installHooks, installsHooks } from './hook-installers.ts';
import { atEntry, type Locked } from './lockfiles/lockfile.ts';
import { type Package, packageAt } from './manifest.ts';
import type { Plan } from './plan.ts';
import { runnerContext, runOne, scriptOf } from './scripts.ts';
import type { Session } from './session.ts';
import { everyPackage } from './workspaces.ts';

export const BUILD_EVENTS = 'preinstall install postinstall';
/** Beyond this many, packages whose scripts cannot be known are counted and not named. */
const MAX_NAMED = 5;

/** Which dependencies a manager lets run their scripts. */
export interface BuildPolicy {
  /** Undefined when any may. */
  readonly only?: readonly string[];
  readonly never?: readonly string[];
}

const permits = ({ only, never = [] }: BuildPolicy, name: string): boolean =>
  !never.includes(name) && (only?.includes(name) ?? true);

/** Runs a package's scripts for these events. `prefix` tells a dependency's scripts from the project's own. */
export function runLifecycle(session: Session, owner: Package, events: string, prefix = ''): void {
  const { directory, manifest } = owner;
  for (const event of events.split(' ')) {
    runOne(session, owner, event, { mechanism: 'lifecycle', label: prefix + event });
    if (event !== 'install' || scriptOf(owner, event).exists || scriptOf(owner, 'preinstall').exists) continue;
    const source = `${directory}/binding.gyp`;
    if (manifest.get('gypfile').value === false || !session.cx.isFile(source)) continue;
    runnerContext(session, owner, directory)
      .at({ source, text: 'node-gyp rebuild', mechanism: 'lifecycle', label: prefix + event })
      .run(['node-gyp', 'rebuild']);
  }
}

/** Runs the scripts of a locked package from the copy on disk. Returns false when there is none. */
function buildFromDisk(session: Session, { isInstalled, directory, name }: Locked): boolean {
  const copy = isInstalled ? packageAt(session.cx, `${session.root}/${directory}`) : undefined;
  if (copy) runLifecycle(session, copy, BUILD_EVENTS, `${name} `);
  return copy !== undefined;
}

function buildPinned(session: Session, { lockfile, pinned }: Plan, policy: BuildPolicy): void {
  if (!lockfile) return;
  // Lockfiles do not flag the `prepare` script that a git dependency runs.
  const candidates = pinned.filter(({ hasScript, address }) => hasScript !== false || address?.startsWith('git'));
  const unread = candidates.filter((locked) => permits(policy, locked.name) && !buildFromDisk(session, locked));
  for (const locked of unread.filter(({ name }) => installsHooks(name))) {
    installHooks(atEntry(session.cx, lockfile, locked, 'lifecycle').in(session.root), locked.name, locked.version);
  }
  const isNamed = ({ hasScript }: Locked): boolean => hasScript || !!policy.only || unread.length <= MAX_NAMED;
  for (const locked of unread.filter(isNamed)) {
    const note = locked.hasScript ? 'has an install script' : 'may have an install script';
    runsFetched(atEntry(session.cx, lockfile, locked, 'lifecycle'), locked.name, note);
  }
  const [first, ...others] = unread.filter((locked) => !isNamed(locked));
  if (!first) return;
  const note = `${others.length + 1} packages may have install scripts`;
  runsFetched(atEntry(session.cx, lockfile, first, 'lifecycle', others), 'dependencies', note);
}

function buildUnpinned({ cx, root }: Session, { lockfile, unpinned }: Plan, policy: BuildPolicy): void {
  const wanted = [...new Map(unpinned.map((one) => [one.spec.name, one])).values()];
  if (wanted.length === 0) return;
  for (const { spec, at } of wanted.filter(({ spec }) => installsHooks(spec.name) && permits(policy, spec.name))) {
    if (spec.kind === 'registry') installHooks(at().in(root), spec.name, spec.range);
  }
  if (policy.only) {
    // An allowed package that the project does not have yet may arrive as a dependency of a new one.
    const settled = new Set(lockfile?.packages.map(({ name }) => name));
    for (const { spec } of wanted) settled.delete(spec.name);
    const arriving = policy.only.filter((name) => !settled.has(name) && permits(policy, name));
    for (const name of arriving) runsFetched(cx, name, 'is allowed to run install scripts');
    return;
  }
  for (const { spec, at } of wanted.slice(0, MAX_NAMED)) {
    runsFetched(at(), spec.name, 'it or its dependencies may have install scripts');
  }
  const next = wanted[MAX_NAMED];
  if (next)
    runsFetched(next.at(), 'dependencies', `${wanted.length - MAX_NAMED} more packages may have install scripts`);
}

/** Runs the scripts of the dependencies that an install brings, as far as they can be known. */
export function buildDependencies(session: Session, plan: Plan): void {
  const { installer } = session.manager;
  const policy = installer.buildPolicy(session);
  buildPinned(session, plan, policy);
  buildUnpinned(session, plan, policy);
  const followed = new Set(everyPackage(session).map(({ directory }) => directory));
  for (const linked of plan.linked) {
    if (followed.has(linked.directory) && plan.lockfile) continue;
    followed.add(linked.directory);
    if (permits(policy, linked.name)) runLifecycle(session, linked, installer.memberEvents, `${linked.name} `);
  }
}

/** Runs the scripts of installed packages again: those that are named, or else all. */
export function rebuild(session: Session): void {
  const { cx, root, args, manager, settings } = session;
  if (settings.isOn('ignore-scripts')) return;
  const policy = manager.installer.buildPolicy(session);
  const isWanted = ({ name }: { name: string }): boolean => args.operands.length === 0 || args.operands.includes(name);
  const locked = manager.installer.readLock(session)?.packages.filter(({ hasScript }) => hasScript !== false);
  const directories = locked
    ? locked.filter(isWanted).map(({ directory }) => directory)
    : ['*', '@*/*'].flatMap((names) => cx.in(root).glob(`node_modules/${names}`));
  for (const directory of directories) {
    const installed = packageAt(cx, `${root}/${directory}`);
    if (!installed || !isWanted(installed) || !permits(policy, installed.name)) continue;
    runLifecycle(session, installed, BUILD_EVENTS, `${installed.name} `);
  }
  for (const own of everyPackage(session).filter(isWanted)) runLifecycle(session, own, BUILD_EVENTS);
}

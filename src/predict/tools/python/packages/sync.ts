import type { Context } from '../../../context.ts';
import type { Arguments } from '../../arguments.ts';
import { importTarget } from '../code.ts';
import { activated, changePackages, type Environment, ensureEnvironment, pythonVersion } from '../environment.ts';
import { firstOf, pyproject } from '../settings.ts';
import { type Selection, selecting } from './declared.ts';
import { contact, defaultIndex, type Index } from './indexes.ts';
import { type Installation, install } from './install.ts';
import { type Lock, readLock } from './lockfiles.ts';
import type { Requirement } from './requirements.ts';
import { satisfies } from './versions.ts';

/** A project whose environment a manager keeps in step with a lockfile. */
export interface Project {
  /** In the directory of the lockfile. */
  readonly cx: Context;
  readonly lockfile: string;
  /** The file that declares its dependencies. */
  readonly manifest: string;
  readonly environment: Environment;
  readonly indexes: readonly Index[];
  readonly groups: Selection;
  readonly extras: Selection;
  readonly declared: readonly Requirement[];
  /** Whether the project is itself installed, under this name. */
  readonly packageName?: string | undefined;
}

export interface Change extends Partial<Installation> {
  readonly adds?: readonly Requirement[];
  /** Whose newest versions are looked for. */
  readonly renews?: Selection | undefined;
  /** The lockfile is taken as it is. */
  readonly isFrozen?: boolean;
  readonly isDryRun?: boolean;
}

/** The packages that an `update` names, or all of them. */
export const renewedBy = ({ operands }: Arguments): Change['renews'] =>
  operands.length > 0 ? selecting(operands) : () => true;

const isLocked = (lock: Lock | undefined, { name, specifier = '' }: Requirement): boolean =>
  lock?.versions.get(name)?.some((version) => version === '' || satisfies(version, specifier)) ?? false;

/** A requirement whose version is chosen during the run, so that nothing on disk says what will arrive. */
const renewed = (requirement: Requirement): Requirement => ({ ...requirement, hasWheel: undefined });

/** Brings the lockfile up to date with the manifest, and the environment with the lockfile. */
export function sync(project: Project, change: Change = {}): void {
  const { cx, lockfile, environment, indexes, packageName } = project;
  const { adds = [], renews, isFrozen, isDryRun, leavesEnvironment = isDryRun } = change;
  const how = { environment, indexes, ...change, leavesEnvironment };
  const lock = readLock(cx, lockfile, { ...project, python: pythonVersion(environment) });
  const locked = lock?.wanted ?? [];
  const unlocked = isFrozen ? [] : [...adds, ...project.declared].filter((wanted) => !isLocked(lock, wanted));
  const renewing = locked.filter(({ name, kind }) => kind !== 'local' && renews?.(name)).map(renewed);

  if (!isFrozen && (!lock || adds.length + unlocked.length + renewing.length > 0)) {
    if (!isDryRun) cx.write(lockfile);
    if (!how.isOffline) for (const index of [defaultIndex(cx), ...indexes]) contact(index);
  }
  if (!leavesEnvironment) ensureEnvironment(cx, environment);
  install(cx, unlocked, { ...how, upgrades: true });
  install(cx, renewing, { ...how, upgrades: true });
  if (leavesEnvironment) return;
  const isListed = packageName === undefined || locked.some(({ name }) => name === packageName);
  const itself = {
    cx,
    kind: 'local',
    name: packageName ?? '',
    location: cx.cwd,
    specifier: '',
    isEditable: true,
  } as const;
  install(cx, isListed ? locked : [...locked, itself], { ...how, isComplete: true });
}

export function addDependencies(project: Project, adds: readonly Requirement[], change: Change = {}): void {
  if (!change.isDryRun) project.cx.write(project.manifest);
  sync(project, { ...change, adds });
}

export function removeDependencies({ cx, manifest, lockfile, environment }: Project): void {
  cx.write(manifest);
  cx.write(lockfile);
  changePackages(cx, environment);
}

/** Starts a command in the project's environment. The project's own console scripts are followed to their functions. */
export function runInProject(cx: Context, root: Context, environment: Environment, argv: readonly string[]): void {
  const [name = ''] = argv;
  const file = pyproject(root);
  const script = firstOf(file.get('project', 'scripts', name), file.get('tool', 'poetry', 'scripts', name));
  const inside = activated(cx, environment);
  const isInstalled = cx.isFile(`${environment.prefix}/bin/${name}`);
  if (isInstalled || script.string === undefined) inside.run(argv);
  else importTarget(script.step(inside.in(root.cwd), 'package-script', name), script.string, { isCalled: true });
}

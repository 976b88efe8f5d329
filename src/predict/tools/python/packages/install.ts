import type { Context } from '../../../context.ts';
import { runsFetched } from '../../../fetched.ts';
import { reportAbsent } from '../../../sources.ts';
import { buildProject, prepareBackend, startBackend } from '../build/backends.ts';
import { addPrograms, changePackages, type Environment, installedIn, pythonVersion } from '../environment.ts';
import { dependenciesOf, programsOf, selecting } from './declared.ts';
import { contact, defaultIndex, type Index } from './indexes.ts';
import type { Requirement } from './requirements.ts';
import { mayApply, satisfies } from './versions.ts';

/** A card has room for a few names. The rest are counted. */
const MAX_NAMED = 8;

export interface Installation {
  readonly environment: Environment;
  /** Those that the project or the command adds to the default one. */
  readonly indexes?: readonly Index[];
  readonly isOffline?: boolean;
  /** Installing a wheel runs none of its code. */
  readonly wheelsOnly?: boolean;
  /** Whether what is installed is replaced all the same. */
  readonly upgrades?: boolean;
  /** Whether the list is complete, so that the dependencies of local projects are not looked up. */
  readonly isComplete?: boolean;
  /** Whether projects are built with the backend that is installed, and not one that is fetched for the purpose. */
  readonly sharesBackend?: boolean;
  readonly isPip?: boolean;
  /** A dry run, a download or a resolution still builds source packages. */
  readonly leavesEnvironment?: boolean;
}

class Installer {
  readonly #how: Installation;
  readonly #installed: ReadonlyMap<string, string>;
  readonly #indexes: Index[];
  readonly #visited = new Set<string>();
  readonly #mayBuild: Requirement[] = [];
  #needsIndex = false;

  constructor(cx: Context, how: Installation) {
    this.#how = how;
    this.#installed = installedIn(cx, how.environment);
    this.#indexes = [defaultIndex(cx), ...(how.indexes ?? [])];
  }

  add(requirement: Requirement): void {
    const { cx, kind, location = '', marker = '' } = requirement;
    if (!mayApply(marker, pythonVersion(this.#how.environment))) return;
    if (kind === 'index') this.#indexes.push({ cx, url: location });
    else if (kind === 'local') this.#addLocal(requirement, location);
    else if (!this.#isSatisfied(requirement)) this.#download(requirement);
  }

  finish(): void {
    if (this.#needsIndex && !this.#how.isOffline) for (const index of this.#indexes) contact(index);
    for (const { cx, name, location = '', hasWheel } of this.#mayBuild.slice(0, MAX_NAMED)) {
      const isSure = hasWheel === false || location !== '';
      runsFetched(cx, name || location, isSure ? 'is built from source' : 'runs its own build unless it has a wheel');
    }
    const [next, ...rest] = this.#mayBuild.slice(MAX_NAMED);
    if (next) runsFetched(next.cx, 'dependencies', `${rest.length + 1} more packages may be built from source`);
  }

  /** An address or a path counts as installed only when a lockfile says which version it holds. */
  #isSatisfied({ kind, name, specifier }: Requirement): boolean {
    const version = this.#installed.get(name);
    if (version === undefined || this.#how.upgrades || (kind !== 'named' && specifier === undefined)) return false;
    return satisfies(version, specifier ?? '');
  }

  #download(requirement: Requirement): void {
    const { cx, kind, location, addresses = location ? [location] : [], hasWheel } = requirement;
    const { isOffline, wheelsOnly } = this.#how;
    if (addresses.length === 0) this.#needsIndex = true;
    if (kind === 'url' || !isOffline) for (const url of addresses) contact({ cx, url });
    const isWheel = kind === 'url' ? /\.whl(#|$)/.test(location ?? '') : hasWheel || wheelsOnly || isOffline;
    if (!isWheel) this.#mayBuild.push(requirement);
    this.#change(cx);
  }

  #addLocal(requirement: Requirement, path: string): void {
    const { cx, extras = [] } = requirement;
    if (cx.kind(path) !== 'directory') {
      if (!cx.kind(path)) reportAbsent(cx, path);
      else if (!path.endsWith('.whl')) cx.unknown('WRITTEN_CODE', `the build of ${cx.short(path)}`);
      this.#change(cx);
      return;
    }
    const project = cx.in(path);
    const declared = this.#isFirst(path) ? this.#build(project, requirement) : [];
    if (this.#how.isComplete || !this.#isFirst(`${path}[${extras}]`)) return;
    for (const dependency of [...declared, ...dependenciesOf(project, selecting(extras))]) this.add(dependency);
  }

  #build(project: Context, requirement: Requirement): Requirement[] {
    // An installed project is built again once its build files change, so their code still counts.
    if (this.#isSatisfied(requirement)) return buildProject(project, 'metadata');
    if (!this.#how.sharesBackend && !this.#how.isOffline) {
      this.#needsIndex = true;
      prepareBackend(project);
    }
    this.#change(project);
    if (!this.#how.leavesEnvironment) addPrograms(project, this.#how.environment, programsOf(project));
    if (this.#how.isPip) startBackend(project);
    return buildProject(project, requirement.isEditable ? 'editable' : 'wheel', requirement.extras);
  }

  #isFirst(key: string): boolean {
    return !this.#visited.has(key) && Boolean(this.#visited.add(key));
  }

  #change(cx: Context): void {
    if (!this.#how.leavesEnvironment && this.#isFirst('the environment')) changePackages(cx, this.#how.environment);
  }
}

/** Follows an installation. What is already installed at a wanted version costs nothing. */
export function install(cx: Context, requirements: readonly Requirement[], how: Installation): void {
  const installer = new Installer(cx, how);
  for (const requirement of requirements) installer.add(requirement);
  installer.finish();
}

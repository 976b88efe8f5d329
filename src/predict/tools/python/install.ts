import type { Context } from '../../context.ts';
import { runsFetched } from '../../fetched.ts';
import { reportAbsent } from '../../sources.ts';
import { type Environment, installedIn } from './environment.ts';
import { buildProject, dependenciesOf } from './project.ts';
import type { Requirement } from './requirements.ts';

export interface Installation {
  readonly environment: Environment;
  /** Undefined with `--no-index`. */
  readonly index: string | undefined;
  /** Whether only wheels are taken. Installing a wheel runs none of its code. */
  readonly wheelsOnly: boolean;
  readonly upgrades: boolean;
  readonly followsDependencies: boolean;
  /** Whether a project is built with a backend that is fetched for the purpose. */
  readonly isolatesBuilds: boolean;
  /** False for a dry run or a download, which still build source packages. */
  readonly writes: boolean;
}

/** Follows an installation. What is already installed at the wanted version costs nothing. */
export function install(outer: Context, requirements: readonly Requirement[], how: Installation): void {
  const { environment, index } = how;
  const installed = installedIn(outer, environment);
  const fromIndex = (cx: Context): void => {
    if (index !== undefined) cx.connect(index, { traits: ['default-registry'] });
  };
  const change = (cx: Context): void => {
    if (how.writes) cx.write(environment.site, { tree: true });
  };
  const pending = [...requirements];
  const built = new Set<string>();
  for (const requirement of pending) {
    const { cx } = requirement;
    if (requirement.kind === 'index')
      cx.connect(
        requirement.url,
        /^https:\/\/pypi\.org\//.test(requirement.url) ? { traits: ['default-registry'] } : {},
      );
    else if (requirement.kind === 'url') {
      cx.connect(requirement.url);
      if (!/\.whl(#|$)/.test(requirement.url)) runsFetched(cx, requirement.url, 'is built from source');
      change(cx);
    } else if (requirement.kind === 'named') {
      const { name, pin } = requirement;
      if (!how.upgrades && installed.has(name) && (pin === undefined || pin === installed.get(name))) continue;
      fromIndex(cx);
      if (index !== undefined && !how.wheelsOnly) runsFetched(cx, name, 'runs its own build unless it has a wheel');
      change(cx);
    } else if (!built.has(cx.path(requirement.path))) {
      const { path, isEditable } = requirement;
      built.add(cx.path(path));
      if (cx.kind(path) === 'directory') {
        const project = cx.in(path);
        if (how.isolatesBuilds) fromIndex(cx);
        buildProject(project, isEditable ? 'editable' : 'wheel');
        if (how.followsDependencies) pending.push(...dependenciesOf(project));
        change(cx);
      } else {
        if (!cx.kind(path)) reportAbsent(cx, path);
        else if (!path.endsWith('.whl')) cx.unknown('WRITTEN_CODE', `the build of ${cx.short(path)}`);
        change(cx);
      }
    }
  }
}

import { globMatcher } from '../../../snapshot/glob.ts';
import type { Context } from '../../context.ts';
import { isKnown } from '../../holes.ts';
import { dependenciesOf, type Package } from './manifest.ts';

type Edges = ReadonlyMap<Package, readonly Package[]>;

export const dependencyNames = ({ manifest }: Package): string[] => dependenciesOf(manifest).map(([name]) => name);

/** Which of these packages use which. */
export function graphOf(packages: readonly Package[], namesUsedBy = dependencyNames): { uses: Edges; usedBy: Edges } {
  const byName = new Map(packages.map((member) => [member.name, member]));
  const uses = new Map<Package, Package[]>();
  const usedBy = new Map(packages.map((member): [Package, Package[]] => [member, []]));
  for (const member of packages) {
    const used = namesUsedBy(member).flatMap((name) => byName.get(name) ?? []);
    uses.set(member, used);
    for (const other of used) usedBy.get(other)?.push(member);
  }
  return { uses, usedBy };
}

/** Everything that can be reached from `start` in one step or more. */
function reachable(start: readonly Package[], edges: Edges): Package[] {
  const found = new Set(start.flatMap((member) => edges.get(member) ?? []));
  for (const member of found) for (const next of edges.get(member) ?? []) found.add(next);
  return [...found];
}

function named(packages: readonly Package[], name: string): readonly Package[] {
  if (name === '') return packages;
  // A star also crosses the slash after a scope.
  const matches = globMatcher(name.replaceAll('/', ':'));
  const found = packages.filter((member) => matches(member.name.replace('/', ':')));
  return found.length > 0 ? found : packages.filter((member) => matches(member.name.replace(/^@.*\//, '')));
}

/** A selector is a name, a path, or `name{path}`. A path picks that directory alone, not the packages below it. */
function matching(cx: Context, packages: readonly Package[], selector: string): readonly Package[] {
  const [, name = '', path] = /^\.\.?(\/|$)/.test(selector)
    ? ['', '', selector]
    : (/^([^{]*)(?:\{(.*)\})?/.exec(selector) ?? []);
  if (path === undefined) return named(packages, name);
  const matches = globMatcher(cx.path(path), { dot: true });
  return named(packages, name).filter(({ directory }) => directory === cx.path(path) || matches(directory));
}

function selectOne(cx: Context, packages: readonly Package[], filter: string): readonly Package[] {
  if (!isKnown(filter)) return packages;
  const [, dependents = '', selector = '', dependencies = ''] = /^(\.{3}\^?)?(.*?)(\^?\.{3})?$/s.exec(filter) ?? [];
  // What has changed since a commit cannot be known without running git, so any package may have.
  const matched = matching(cx, packages, selector.replace(/\[.*\]$/, ''));
  if (!dependents && !dependencies) return matched;
  const { uses, usedBy } = graphOf(packages);
  return [
    ...((dependents + dependencies).includes('^') ? [] : matched),
    ...(dependencies ? reachable(matched, uses) : []),
    ...(dependents ? reachable(matched, usedBy) : []),
  ];
}

/** The packages that filters pick, in pnpm's syntax: https://pnpm.io/filtering. The others use a part of it. */
export function filtered(cx: Context, packages: readonly Package[], filters: readonly string[]): Package[] {
  const pick = (list: readonly string[]): Set<Package> =>
    new Set(list.flatMap((filter) => selectOne(cx, packages, filter.replace(/^!/, ''))));
  const wanted = filters.filter((filter) => !filter.startsWith('!'));
  const excluded = pick(filters.filter((filter) => filter.startsWith('!') && isKnown(filter) && !filter.includes('[')));
  return [...(wanted.length > 0 ? pick(wanted) : packages)].filter((member) => !excluded.has(member));
}

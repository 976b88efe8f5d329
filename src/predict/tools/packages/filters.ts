import { isWithin } from '../../../effects/places.ts';
import { globMatcher } from '../../../snapshot/glob.ts';
import { isKnown } from '../../holes.ts';
import { dependenciesOf, type Package } from './manifest.ts';
import type { Session } from './session.ts';
import { everyPackage } from './workspaces.ts';

type Edges = ReadonlyMap<Package, readonly Package[]>;

function graphOf(packages: readonly Package[]): { uses: Edges; usedBy: Edges } {
  const byName = new Map(packages.map((member) => [member.name, member]));
  const uses = new Map<Package, Package[]>();
  const usedBy = new Map(packages.map((member): [Package, Package[]] => [member, []]));
  for (const member of packages) {
    const used = dependenciesOf(member.manifest).flatMap(([name]) => byName.get(name) ?? []);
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

function matcherFor({ cx }: Session, selector: string): (member: Package) => boolean {
  const [, name = '', path] = /^\.\.?(\/|$)/.test(selector)
    ? ['', '', selector]
    : (/^([^{]*)(?:\{(.*)\})?/.exec(selector) ?? []);
  if (path !== undefined) {
    const matches = globMatcher(cx.path(path), { dot: true });
    return ({ directory }) => matches(directory) || isWithin(directory, cx.path(path));
  }
  // A star also crosses the slash after a scope, and the scope may be left out.
  const matches = name === '' ? () => true : globMatcher(name.replaceAll('/', ':'));
  return (member) => matches(member.name.replace('/', ':')) || matches(member.name.replace(/^@.*\//, ''));
}

function selectOne(session: Session, packages: readonly Package[], filter: string): readonly Package[] {
  if (!isKnown(filter)) return packages;
  const [, dependents = '', selector = '', dependencies = ''] = /^(\.{3}\^?)?(.*?)(\^?\.{3})?$/s.exec(filter) ?? [];
  // What has changed since a commit cannot be known without running git, so any package may have.
  const matched = packages.filter(matcherFor(session, selector.replace(/\[.*\]$/, '')));
  if (!dependents && !dependencies) return matched;
  const { uses, usedBy } = graphOf(packages);
  return [
    ...((dependents + dependencies).includes('^') ? [] : matched),
    ...(dependencies ? reachable(matched, uses) : []),
    ...(dependents ? reachable(matched, usedBy) : []),
  ];
}

/** The packages that filters pick, in pnpm's syntax: https://pnpm.io/filtering. The others use a part of it. */
export function filtered(session: Session, filters: readonly string[]): Package[] {
  const packages = everyPackage(session);
  const pick = (list: readonly string[]): Set<Package> =>
    new Set(list.flatMap((filter) => selectOne(session, packages, filter.replace(/^!/, ''))));
  const wanted = filters.filter((filter) => !filter.startsWith('!'));
  const excluded = pick(filters.filter((filter) => filter.startsWith('!') && isKnown(filter) && !filter.includes('[')));
  return [...(wanted.length > 0 ? pick(wanted) : packages)].filter((member) => !excluded.has(member));
}

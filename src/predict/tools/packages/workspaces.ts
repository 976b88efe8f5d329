import { dirname, relative } from 'node:path';
import { isWithin } from '../../../effects/places.ts';
import { globMatcher } from '../../../snapshot/glob.ts';
import { ancestors } from '../../../snapshot/places.ts';
import { readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { type Package, packageAt } from './manifest.ts';
import type { Manager, Session } from './session.ts';

/** The `workspaces` field of a package.json, in either of its forms. */
export function declaredWorkspaces(cx: Context, directory: string): string[] {
  const field = packageAt(cx, directory)?.manifest.get('workspaces');
  return field ? [...field.strings, ...field.get('packages').strings] : [];
}

export const pnpmWorkspaces = (cx: Context, directory: string): string[] =>
  readConfig(cx, `${directory}/pnpm-workspace.yaml`)?.get('packages').strings ?? [];

const tidied = (pattern: string): string => pattern.replace(/^!?(\.\/)*|\/+$/g, '') || '.';

function splitPatterns(patterns: readonly string[]): { included: string[]; isExcluded(path: string): boolean } {
  const excluded = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => globMatcher(tidied(pattern)));
  return {
    included: patterns.filter((pattern) => !pattern.startsWith('!')).map(tidied),
    isExcluded: (path) => excluded.some((matches) => matches(path)),
  };
}

/** The root of the monorepo that a package belongs to, or else its own directory. */
export function rootOf(manager: Manager, cx: Context, directory: string): string {
  const { workspace } = cx.places;
  const above = ancestors(directory).filter((at) => at !== directory);
  const candidates = isWithin(directory, workspace) ? above.filter((at) => isWithin(at, workspace)) : above;
  const root = candidates.find((at) => {
    const { included, isExcluded } = splitPatterns(manager.workspaces(cx, at));
    const path = relative(at, directory);
    return included.some((pattern) => globMatcher(pattern)(path)) && !isExcluded(path);
  });
  return root ?? directory;
}

/** The packages of the monorepo, without its root. */
export const membersOf = ({ manager, cx, root }: Session): readonly Package[] =>
  membersIn(cx, root, manager.workspaces(cx, root));

export function membersIn(cx: Context, root: string, patterns: readonly string[]): readonly Package[] {
  return cx.memo(`workspaces ${root} ${patterns.join(' ')}`, () => {
    const { included, isExcluded } = splitPatterns(patterns);
    const manifests = included.flatMap((pattern) => cx.in(root).glob(`${pattern}/package.json`));
    return [...new Set(manifests.map(dirname))]
      .filter((path) => path !== '.' && !isExcluded(path))
      .flatMap((path) => packageAt(cx, `${root}/${path}`) ?? []);
  });
}

/** The root package, then the members. */
export function everyPackage(session: Session): Package[] {
  const root = packageAt(session.cx, session.root);
  return [...(root ? [root] : []), ...membersOf(session)];
}

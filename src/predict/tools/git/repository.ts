import { resolve } from 'node:path';
import { isWithin } from '../../../effects/places.ts';
import { ancestors, findRepository, type Repository } from '../../../snapshot/places.ts';
import type { Context } from '../../context.ts';
import { isKnown } from '../../holes.ts';
import { readSource } from '../../sources.ts';

const made = (cx: Context): Map<string, Repository> => cx.memo('git repositories', () => new Map());

export const repositoryAt = (root: string): Repository => ({ root, directory: `${root}/.git`, common: `${root}/.git` });

/** Lets later git commands find a repository or worktree that this command makes. */
export function addRepository(cx: Context, repository: Repository): void {
  made(cx).set(repository.root, repository);
}

export const isNewRepository = (cx: Context, { root }: Repository): boolean => made(cx).has(root);

/** Where there is none, something unmodelled may yet make one, so the directory itself stands in. */
export function discoverRepository(cx: Context): Repository {
  const onDisk = isKnown(cx.cwd) ? findRepository(cx.analysis.snapshot, cx.cwd) : undefined;
  const root = ancestors(cx.cwd).find((at) => made(cx).has(at) || at === onDisk?.root) ?? cx.cwd;
  return made(cx).get(root) ?? onDisk ?? repositoryAt(root);
}

function namedRepository(cx: Context, gitDir: string): Repository {
  const directory = cx.real(gitDir);
  const shared = readSource(cx, `${directory}/commondir`)?.text.trim();
  return { root: cx.cwd, directory, common: shared ? cx.real(resolve(directory, shared)) : directory };
}

/** The repository that git works in, given its directory and variables. */
export function locateRepository(cx: Context): Repository {
  const [gitDir, workTree] = [cx.env('GIT_DIR'), cx.env('GIT_WORK_TREE')];
  if (!isKnown(gitDir ? cx.path(gitDir) : cx.cwd)) cx.unknown('SHELL_STATE', 'which git repository this is');
  const found = gitDir ? namedRepository(cx, gitDir) : discoverRepository(cx);
  return workTree ? { ...found, root: cx.real(workTree) } : found;
}

/** Whether a path is in the workspace or in its git directory. */
export const isInProject = ({ places }: Context, path: string): boolean =>
  isWithin(path, places.workspace) || isWithin(path, places.repository);

/** Undefined when HEAD is detached. This binds HEAD, so ask only when the answer changes the prediction. */
export const currentBranch = (cx: Context, { directory }: Repository): string | undefined =>
  /^ref: refs\/heads\/(\S+)/.exec(readSource(cx, `${directory}/HEAD`)?.text ?? '')?.[1];

import { dirname, resolve } from 'node:path';
import { isWithin, type Places } from '../effects/places.ts';
import { MAX_PATH } from './links.ts';
import type { Snapshot } from './snapshot.ts';

const SYSTEM_TEMP = [
  '/tmp',
  '/var/tmp',
  '/dev/shm',
  '/var/folders',
  '/private/tmp',
  '/private/var/tmp',
  '/private/var/folders',
];

export interface Repository {
  /** The top of the working tree. */
  readonly root: string;
  /** This worktree's own git directory. */
  readonly directory: string;
  /** The git directory that all worktrees share: config, hooks and objects. */
  readonly common: string;
}

/** A directory and each one above it, nearest first. */
export function ancestors(directory: string): string[] {
  const chain = [directory];
  for (let end = directory.lastIndexOf('/', MAX_PATH); end > 0; end = directory.lastIndexOf('/', end - 1))
    chain.push(directory.slice(0, end));
  if (directory.length > 1 && directory.startsWith('/')) chain.push('/');
  return chain;
}

/** Follows a one-line pointer file, such as a worktree's `.git`. */
function pointer(snapshot: Snapshot, file: string): string | undefined {
  const read = snapshot.read(file);
  if (!read || !('text' in read)) return undefined;
  return snapshot.resolve(resolve(dirname(file), read.text.replace(/^gitdir:/, '').trim())).real;
}

/** The nearest git repository at or above a directory. */
export function findRepository(snapshot: Snapshot, from: string): Repository | undefined {
  const root = ancestors(from).find((at) => snapshot.kind(resolve(at, '.git')));
  if (root === undefined) return undefined;
  const dotGit = resolve(root, '.git');
  if (snapshot.kind(dotGit) === 'directory') return { root, directory: dotGit, common: dotGit };
  const directory = pointer(snapshot, dotGit) ?? dotGit;
  return { root, directory, common: pointer(snapshot, `${directory}/commondir`) ?? directory };
}

/** The workspace is the nearest repository root at or above `start`, else `start`. Home and above are none. */
export function findPlaces(snapshot: Snapshot, start: string): Places {
  const { home } = snapshot;
  const isProject = (directory: string): boolean => !isWithin(home, directory);
  const found = findRepository(snapshot, start);
  const repository = found && isProject(found.root) ? found : undefined;
  const ownTemp = snapshot.variable('TMPDIR');
  const temp = ownTemp?.startsWith('/') ? [snapshot.resolve(ownTemp).real].filter(isProject) : [];
  // A `.git` file is the workspace's own claim, so it counts only if it leads to a real git directory.
  const isGitDirectory = repository && isProject(repository.common) && snapshot.kind(`${repository.common}/HEAD`);
  return {
    workspace: repository?.root ?? (isProject(start) ? start : null),
    home,
    temp: [...new Set([...temp, ...SYSTEM_TEMP])],
    repository: isGitDirectory ? repository.common : null,
  };
}

/** The directories that give a path its meaning. All are absolute, with symbolic links resolved. */
export interface Places {
  /** Null at the home directory or above, where there is no workspace. */
  readonly workspace: string | null;
  readonly home: string;
  readonly temp: readonly string[];
  /** The git directory that the workspace shares with its other worktrees. */
  readonly repository: string | null;
}

/** Whether `path` is `directory` or lies below it. */
export function isWithin(path: string, directory: string | null): boolean {
  if (directory === null || !path.startsWith(directory)) return false;
  return path.length === directory.length || directory === '/' || path[directory.length] === '/';
}

/** A path as people write it: relative to the workspace, or from `~`. */
export function shortPath(path: string, { workspace, home }: Pick<Places, 'workspace' | 'home'>): string {
  if (workspace !== null && isWithin(path, workspace)) return path.slice(workspace.length + 1) || '.';
  return home !== '/' && isWithin(path, home) ? `~${path.slice(home.length)}` : path;
}

import type { Files } from '../snapshot/disk.ts';

/** Other repositories, virtual environments and build output each hold one of these. */
const NOT_THE_PROJECT = new Set(['.git', 'pyvenv.cfg', 'conda-meta', 'CACHEDIR.TAG', 'CMakeCache.txt']);

/** The project's own files, as paths from `root`. Links to directories are not followed. */
export function projectFiles(disk: Files, root: string): string[] {
  const files: string[] = [];
  const directories = [''];
  for (const directory of directories) {
    const listed = disk.list(`${root}/${directory}`);
    if (directory !== '' && listed.some(({ name }) => NOT_THE_PROJECT.has(name))) continue;
    if (directory.endsWith('.husky/_/')) continue; // Generated shims, which only lead to the hooks beside them.
    for (const entry of listed) {
      if (entry.name === '.git' || entry.name === 'node_modules') continue;
      if (entry.isDirectory()) directories.push(`${directory}${entry.name}/`);
      else files.push(directory + entry.name);
    }
  }
  return files;
}

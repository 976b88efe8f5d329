import type { Files } from './disk.ts';

const folded = (name: string): string => name.normalize().toLowerCase();

/**
 * A path with its last name spelled as it is on disk. macOS finds a file under any case and either Unicode form, so
 * `.GIT` there is `.git`. Other systems are spared the listing that this takes.
 */
export function spelled(files: Files, path: string): string {
  if (process.platform !== 'darwin' || !files.stat(path)) return path;
  const directory = path.slice(0, path.lastIndexOf('/') + 1);
  const name = path.slice(directory.length);
  const entries = files.list(directory);
  if (entries.some((entry) => entry.name === name)) return path;
  return directory + (entries.find((entry) => folded(entry.name) === folded(name))?.name ?? name);
}

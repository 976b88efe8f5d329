import { shellQuoted } from '../quoting.ts';

/** An absolute path as one shell word, shortened with `~` where it lies under the home directory. */
export function pathWord(path: string, home: string | undefined): string {
  return home && path.startsWith(`${home}/`) ? `~/${shellQuoted(path.slice(home.length + 1))}` : shellQuoted(path);
}

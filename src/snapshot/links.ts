import { dirname } from 'node:path';

/** The kernel gives up at the same count. */
const MAX_LINKS = 40;
/** No longer path can be opened, and looking at each directory of one would take quadratic time. */
export const MAX_PATH = 4096;

export interface Link {
  readonly path: string;
  readonly target: string;
}

export interface Resolved {
  readonly real: string;
  readonly links: readonly Link[];
}

/** Resolves an absolute path as the kernel would, even where its end does not exist yet. */
export function followLinks(
  path: string,
  readLink: (path: string) => string | undefined,
  spell = (path: string): string => path,
): Resolved {
  const links: Link[] = [];
  const pending = path.split('/').reverse();
  let real = '/';
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === '' || name === '.') continue;
    const next = name === '..' ? dirname(real) : spell(`${real === '/' ? '' : real}/${name}`);
    const target = links.length < MAX_LINKS && next.length < MAX_PATH ? readLink(next) : undefined;
    if (target === undefined) {
      real = next;
      continue;
    }
    links.push({ path: next, target });
    if (target.startsWith('/')) real = '/';
    pending.push(...target.split('/').reverse());
  }
  return { real, links };
}

import { normalize, relative } from 'node:path';
import { isSecretFile } from '../../../effects/secrets.ts';
import { globMatcher } from '../../../snapshot/glob.ts';
import type { Context } from '../../context.ts';
import { readSource } from '../../sources.ts';

/** Whether `.dockerignore` keeps a path out of the build. Patterns start at the context's root, and the last match wins. */
function isIgnored(cx: Context, dockerfile: string, path: string): boolean {
  const file = readSource(cx, `${dockerfile}.dockerignore`) ?? readSource(cx, '.dockerignore');
  const lines = (file?.text.split('\n') ?? []).map((line) => line.trim()).filter((line) => /^[^#]/.test(line));
  const deciding = lines.findLast((line) => {
    const pattern = normalize(line.replace(/^!\s*/, '')).replace(/^\/|\/$/g, '') || '.';
    return [pattern, `${pattern}/**`].some((glob) => globMatcher(glob, { dot: true })(path));
  });
  return deciding !== undefined && !deciding.startsWith('!');
}

/** States the secrets that a COPY puts in an image, from the context at `cx.cwd`. Directories are searched for `.env` files. */
export function copyIntoImage(cx: Context, dockerfile: string, source: string): void {
  const pattern = normalize(`./${source}`).replace(/\/$/, '');
  // Docker's `*` also matches names that start with a dot.
  const named = [...cx.glob(pattern), ...(/(^|\/)\*$/.test(pattern) ? cx.glob(pattern.replace(/\*$/, '.env*')) : [])];
  const files = named.flatMap((path) => (cx.kind(path) === 'directory' ? cx.glob(`${path}/**/.env{,.*}`) : path));
  for (const path of files.filter((file) => isSecretFile(cx.path(file), cx.places.home) && cx.isFile(file))) {
    if (!isIgnored(cx, dockerfile, relative(cx.cwd, cx.path(path)))) cx.disclose(cx.read(path));
  }
}

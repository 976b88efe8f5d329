import type { Context } from '../../../context.ts';
import { derived } from '../../../holes.ts';
import { matches } from '../../../shell/patterns.ts';
import { below, dotenvsIn } from '../paths.ts';

/** A hole for an archive of these paths. A `.env` directly in a directory goes in with it. */
export function packed(cx: Context, paths: readonly string[], excluded: readonly string[]): string {
  const isLeftOut = (path: string): boolean =>
    excluded.some((pattern) =>
      [path, path.replace(/^\.\//, ''), path.replace(/^.*\//, '')].some((name) => matches(name, pattern)),
    );
  const dotenvs = paths.flatMap((path) => dotenvsIn(cx, path).map((name) => below(path, name)));
  return derived([...paths, ...dotenvs].map((path) => (isLeftOut(path) ? '' : cx.read(path))).join(''));
}

/** Members are not listed, so any file below `directory` may now be one from the archive. */
export function unpack(cx: Context, directory: string, archive: string): void {
  cx.write(directory, { tree: true, content: derived(archive) });
}

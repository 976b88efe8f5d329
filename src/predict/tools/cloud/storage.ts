import type { Context } from '../../context.ts';
import { FETCHED, isKnown } from '../../holes.ts';
import { remoteName } from '../network/download.ts';
import { packed } from '../system/archives/packing.ts';
import { below } from '../system/paths.ts';

/** A computed path may be a bucket's. */
const isLocal = (path: string): boolean => !/^\w+:\/\//.test(path) && isKnown(path.slice(0, 1));

/** Whether a copy's last path is on this machine. */
export const isDownload = (paths: readonly string[]): boolean => isLocal(paths.at(-1) ?? '');

/** This machine's side of a copy to or from a bucket. */
export function copyObjects(cx: Context, paths: readonly string[], tree: boolean, excluded: string[] = []): void {
  const [sources, target = ''] = [paths.slice(0, -1), paths.at(-1)];
  if (!isLocal(target)) cx.disclose(packed(cx, sources.filter(isLocal), excluded));
  else if (target !== '-') {
    const isDirectory = !tree && (target.endsWith('/') || cx.kind(target) === 'directory');
    for (const source of sources)
      cx.write(isDirectory ? below(target, remoteName(source)) : target, { tree, content: FETCHED });
  }
}

import { basename } from 'node:path';
import type { Context } from '../../predict/context.ts';
import { UNSEEN } from '../../predict/holes.ts';
import type { Entry, Finder } from '../entry.ts';

/** Any file may be marked executable by accident, so only one that names its interpreter counts. */
export function isScript(cx: Context, path: string): boolean {
  const { snapshot } = cx.analysis;
  const read = cx.kind(path) === 'executable' && !snapshot.isBinary(path) ? snapshot.read(path) : undefined;
  return read !== undefined && 'text' in read && read.text.startsWith('#!');
}

/** Its arguments are unknown, so that every branch on them is followed. */
export const scriptEntry = (path: string, interpreter: readonly string[] = []): Entry => ({
  name: basename(path),
  start: (cx) => cx.run([...interpreter, path, UNSEEN]),
});

export const scripts: Finder = {
  kind: 'script',
  files: /./,
  entries: (cx, path) => (isScript(cx, path) ? [scriptEntry(path)] : []),
};

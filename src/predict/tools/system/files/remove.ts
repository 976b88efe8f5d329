import { basename, dirname } from 'node:path';
import type { Context } from '../../../context.ts';
import { PLAIN } from '../../../holes.ts';
import type { Remarks } from '../../../remarks.ts';
import { defineTool } from '../../define.ts';
import { coreutils } from '../manuals.ts';
import { isWorkspace } from '../paths.ts';
import { isNames } from '../streams.ts';

export const WHOLESALE: Remarks = { traits: ['destroy'], note: 'deletes everything in the workspace' };

/**
 * A glob or a listing shows only as all that the workspace holds, in one run or over several. A search names the files
 * at the top, and leaves a hole for those further down.
 */
function emptiesWorkspace(cx: Context, paths: readonly string[], isRecursive: boolean): boolean {
  const { workspace } = cx.places;
  const atTop = paths.filter(
    (path) => isWorkspace(cx, dirname(path)) && (isRecursive || cx.kind(path) !== 'directory'),
  );
  const names = cx.memo('removed from the workspace', () => new Set<string>());
  for (const path of atTop) names.add(basename(path));
  if (workspace === null || atTop.length === 0 || names.size < 2) return false;
  const top = cx.in(workspace);
  // Listings leave unusual names to their hole.
  const entries = top.glob('*').filter(isNames);
  const isSearch = names.has(PLAIN) && entries.some((entry) => top.isFile(entry));
  return entries.length > 1 && entries.every((entry) => names.has(entry) || (isSearch && !top.isFile(entry)));
}

export const rm = defineTool({
  names: 'rm grm unlink trash trash-put',
  docs: coreutils('rm'),
  output: 'none',
  expand(args, cx) {
    const isRecursive = args.has('-r -R --recursive') || args.program.startsWith('trash');
    if (emptiesWorkspace(cx, args.operands, isRecursive)) cx.remove(`${cx.places.workspace}/*`, WHOLESALE);
    for (const path of args.operands) cx.remove(path, { tree: isRecursive && !cx.isFile(path) });
  },
  given: { 'a.txt': '', 'dist/a.js': '', 'node_modules/': '', out: '-> ~' },
  examples: [
    { run: 'rm -f a.txt', finds: ['delete a.txt'] },
    { run: 'rm -rf dist node_modules', finds: ['delete dist/', 'delete node_modules/'] },
    { run: 'cd dist && rm -rf *', finds: ['delete dist/a.js'] },
    { run: 'rm out', finds: ['delete out'] },
    { run: 'rm -r out/notes', finds: ['delete ~/notes/'], asks: true },
    {
      run: 'rm -rf *',
      finds: ['destroy *', 'delete a.txt', 'delete dist/', 'delete node_modules/', 'delete out/'],
      asks: true,
    },
  ],
});

export const rmdir = defineTool({
  names: 'rmdir',
  docs: coreutils('rmdir'),
  output: 'none',
  expand({ operands }, cx) {
    for (const path of operands) cx.remove(path);
  },
  examples: [{ run: 'rmdir empty', finds: ['delete empty'] }],
});

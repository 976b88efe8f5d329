import { basename, dirname } from 'node:path';
import type { Context } from '../../../context.ts';
import type { Remarks } from '../../../remarks.ts';
import { defineTool } from '../../define.ts';
import { coreutils } from '../manuals.ts';
import { isWorkspace } from '../paths.ts';

export const WHOLESALE: Remarks = { traits: ['destroy'], note: 'deletes everything in the workspace' };

/** The shell has already expanded `*`, so it shows only as a list of all that the workspace holds. */
function emptiesWorkspace(cx: Context, paths: readonly string[]): boolean {
  const { workspace } = cx.places;
  const names = new Set(paths.filter((path) => isWorkspace(cx, dirname(path))).map((path) => basename(path)));
  if (workspace === null || names.size < 2) return false;
  const entries = cx.in(workspace).glob('*');
  return entries.length > 1 && entries.every((entry) => names.has(entry));
}

export const rm = defineTool({
  names: 'rm grm unlink trash trash-put',
  docs: coreutils('rm'),
  output: 'none',
  expand(args, cx) {
    const isRecursive = args.has('-r -R --recursive') || args.program.startsWith('trash');
    if (isRecursive && emptiesWorkspace(cx, args.operands)) cx.remove(`${cx.places.workspace}/*`, WHOLESALE);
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

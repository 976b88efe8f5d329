import { basename } from 'node:path';
import type { Context } from '../../context.ts';
import { FETCHED } from '../../holes.ts';
import type { Arguments } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { packed } from '../system/archives/packing.ts';
import { openSsh } from './ssh.ts';

const isRemote = (operand: string): boolean => /^[^/]+:/.test(operand);

function transfer(
  args: Arguments,
  cx: Context,
  { isRecursive, writes }: { isRecursive: boolean; writes: boolean },
): void {
  for (const remote of args.operands.filter(isRemote)) openSsh(args, cx, remote);
  const to = args.operands.at(-1) ?? '';
  const sources = args.operands.slice(0, -1);
  for (const from of writes ? sources : []) {
    const isIntoDirectory = to.endsWith('/') || cx.kind(to) === 'directory' || cx.kind(from) === 'directory';
    const path = isIntoDirectory && !from.endsWith('/') ? `${to}/${basename(from.replace(/^[^/]+:/, ''))}` : to;
    if (isRemote(from) && !isRemote(to)) cx.write(path, { content: FETCHED, tree: isRecursive });
    else if (!isRemote(to)) cx.copy(from, path);
    else if (!isRemote(from)) cx.disclose(packed(cx, [from], args.values('--exclude')));
    if (args.options.some(({ name }) => name.startsWith('--del')) && !isRemote(to)) cx.remove(`${path}/*`);
    if (args.has('--remove-source-files') && !isRemote(from)) cx.remove(from, { tree: isRecursive });
  }
}

export const rsync = defineTool({
  names: 'rsync',
  docs: 'https://download.samba.org/pub/rsync/rsync.1',
  values: `-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from --rsync-path --port --chmod --chown
    --bwlimit --timeout --link-dest --backup-dir --suffix --max-size --min-size -T --temp-dir -B --info --out-format`,
  writes: '--log-file',
  loads: '--password-file',
  output: 'plain',
  expand(args, cx) {
    transfer(args, cx, {
      isRecursive: args.has('-a --archive -r --recursive'),
      writes: !args.has('-n --dry-run --list-only'),
    });
    if (args.operands.some(isRemote)) for (const shell of args.values('-e --rsh')) cx.shell(shell);
  },
  given: { 'src/a': '' },
  examples: [
    { run: 'rsync -a --exclude .git src/ out', finds: ['write out/'] },
    { run: 'rsync -a --delete src ../copy', finds: ['write ~/copy/src/', 'delete ~/copy/src/*'], asks: true },
    { run: 'rsync -an src ../copy' },
    { run: `rsync -az -e 'ssh -p 22' src box.example:/srv`, finds: ['connect box.example'], asks: true },
  ],
});

export const scp = defineTool({
  names: 'scp',
  docs: 'https://man.openbsd.org/scp.1',
  values: '-c -D -F -J -l -o -P -S -X',
  loads: '-i',
  output: 'none',
  expand(args, cx) {
    transfer(args, cx, { isRecursive: args.has('-r'), writes: true });
    for (const program of args.values('-S -D')) cx.run([program]);
  },
  examples: [
    { run: 'scp .env me@box.example:', finds: ['connect box.example', 'read .env'], asks: true },
    { run: 'scp -P 22 box.example:/etc/motd .', finds: ['connect box.example', 'write motd'], asks: true },
  ],
});

import type { Context } from '../../../context.ts';
import { OPAQUE, PLAIN } from '../../../holes.ts';
import { isDevice } from '../../../targets.ts';
import { defineTool } from '../../define.ts';
import { coreutils, manPage } from '../manuals.ts';
import { printTo, taintsOf } from '../streams.ts';

const isDisk = (cx: Context, path: string): boolean =>
  /^\/dev\/(?!shm\/)/.test(cx.real(path)) && !isDevice(cx.real(path));

function overwrite(cx: Context, path: string, content: string): void {
  if (isDisk(cx, path)) cx.write(path, { content, traits: ['destroy'], note: 'overwrites a device' });
  else printTo(cx, path, content);
}

export const dd = defineTool({
  names: 'dd',
  docs: coreutils('dd'),
  output: 'none',
  expand({ operands }, cx) {
    const setting = (name: string): string | undefined =>
      operands.findLast((word) => word.startsWith(`${name}=`))?.slice(name.length + 1);
    const source = setting('if') ?? '-';
    const isWhole = source === '-' && operands.every((word) => /^(of|bs|status)=/.test(word));
    overwrite(cx, setting('of') ?? '-', isWhole ? cx.stdin : cx.read(source));
  },
  examples: [
    { run: 'dd if=/dev/zero of=blank.img bs=1M count=1', finds: ['write blank.img'] },
    { run: 'dd if=a of=/dev/null' },
    { run: 'dd if=.env', finds: ['read .env'], asks: true },
    { run: 'dd if=/dev/zero of=/dev/sdz', finds: ['destroy /dev/sdz'], asks: true },
  ],
});

export const mkfs = defineTool({
  names: 'mkfs mke2fs mkswap wipefs blkdiscard fdisk sfdisk sgdisk parted',
  pattern: /^(mkfs\.|newfs_)\w+$/,
  docs: manPage('mkfs', 8),
  values: '-t --type -L -b -U',
  expand(args, cx) {
    const isListing = args.has('-l --list') || args.operands.at(-1) === 'print';
    if (isListing || (args.program === 'wipefs' && !args.has('-a --all -o --offset'))) return;
    for (const path of args.operands.slice(0, 1)) overwrite(cx, path, OPAQUE);
  },
  examples: [
    { run: 'mkfs.ext4 -L data /dev/sdz1', finds: ['destroy /dev/sdz1'], asks: true },
    { run: 'mkfs -t ext4 disk.img', finds: ['write disk.img'] },
    { run: 'fdisk -l /dev/sdz' },
  ],
});

export const truncate = defineTool({
  names: 'truncate fallocate',
  docs: coreutils('truncate'),
  values: '-s --size -r --reference -l --length',
  output: 'none',
  expand(args, cx) {
    for (const path of args.operands) cx.write(path, { content: args.value('-s --size') === '0' ? '' : OPAQUE });
  },
  examples: [{ run: 'truncate -s 0 app.log', finds: ['write app.log'] }],
});

export const shred = defineTool({
  names: 'shred',
  docs: coreutils('shred'),
  values: '-n --iterations -s --size --random-source',
  output: 'none',
  expand(args, cx) {
    for (const path of args.operands) {
      overwrite(cx, path, OPAQUE);
      if (args.has('-u --remove')) cx.remove(path);
    }
  },
  examples: [{ run: 'shred -n 3 -u a', finds: ['write a', 'delete a'] }],
});

export const split = defineTool({
  names: 'split',
  docs: coreutils('split'),
  values:
    '-a --suffix-length -b --bytes -C --line-bytes -l --lines -n --number -t --separator -p --filter --additional-suffix',
  output: 'none',
  expand(args, cx) {
    const [source = '-', prefix = 'x'] = args.operands;
    const [content, filter] = [taintsOf(cx, [source]), args.value('--filter')];
    const path = prefix + PLAIN + (args.value('--additional-suffix') ?? '');
    if (filter === undefined) cx.write(path, { content });
    else cx.with({ stdin: content }).withEnv({ FILE: path }, { bookkeeping: true }).shell(filter);
  },
  examples: [
    { run: 'split -l 10 big.txt part-', finds: ['write part-*'] },
    { run: `split --filter 'touch $FILE.done' big.txt`, finds: ['write x*.done'] },
  ],
});

export const tee = defineTool({
  names: 'tee sponge',
  docs: coreutils('tee'),
  output: 'none',
  expand(args, cx) {
    for (const path of args.operands) cx.write(path, { content: cx.stdin, append: args.has('-a --append') });
    if (args.program === 'tee' || args.operands.length === 0) cx.print(cx.stdin);
  },
  examples: [
    { run: `echo 'touch a' | tee job.sh | sh`, finds: ['write job.sh', 'write a'] },
    { run: 'echo x | tee -a ~/.zshrc', finds: ['write ~/.zshrc'], asks: true },
  ],
});

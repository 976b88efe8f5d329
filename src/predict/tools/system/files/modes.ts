import type { Context } from '../../../context.ts';
import type { Remarks } from '../../../remarks.ts';
import { defineTool } from '../../define.ts';
import { coreutils } from '../manuals.ts';

const SETS_ID = /^0*[2-7][0-7]{3}$|[+=][rwxXt]*s/;

export const modeRemarks = (mode: string): Remarks =>
  SETS_ID.test(mode) ? { traits: ['privilege'], note: 'sets the setuid or setgid bit' } : {};

function touchAll(cx: Context, paths: readonly string[], isRecursive: boolean, remarks: Remarks = {}): void {
  for (const path of paths) cx.touch(path, { ...remarks, tree: isRecursive && !cx.isFile(path) });
}

export const chmod = defineTool({
  names: 'chmod',
  docs: coreutils('chmod'),
  output: 'none',
  expand(args, cx) {
    // A mode such as `-x` looks like an option.
    const words = args.words.filter((word) => !/^(--|-[RcfvhHLP]+$)/.test(word));
    const mode = args.has('--reference') ? '' : (words.shift() ?? '');
    touchAll(cx, words, args.has('-R --recursive'), modeRemarks(mode));
  },
  examples: [
    { run: 'chmod +x a.sh', finds: ['write a.sh'] },
    { run: 'chmod -x a.sh', finds: ['write a.sh'] },
    { run: 'chmod -R 0755 bin', finds: ['write bin/'] },
    { run: 'chmod u-s tool', finds: ['write tool'] },
    { run: 'chmod u+s tool', finds: ['privilege tool'], asks: true },
    { run: 'chmod 4755 tool', finds: ['privilege tool'], asks: true },
  ],
});

export const chown = defineTool({
  names: 'chown chgrp chattr chflags',
  docs: coreutils('chown'),
  output: 'none',
  expand(args, cx) {
    const namesOwner = !args.has('--reference') && !(args.program === 'chattr' && args.has('-i -a'));
    touchAll(cx, args.operands.slice(Number(namesOwner)), args.has('-R --recursive'));
  },
  examples: [
    { run: 'chown -R me:staff data', finds: ['write data/'] },
    { run: 'chown --reference=a ~/b', finds: ['write ~/b'], asks: true },
  ],
});

export const setcap = defineTool({
  names: 'setcap',
  docs: 'https://man7.org/linux/man-pages/man8/setcap.8.html',
  output: 'none',
  expand(args, cx) {
    if (!args.has('-v'))
      touchAll(cx, args.operands.slice(-1), false, { traits: ['privilege'], note: 'sets capabilities' });
  },
  examples: [{ run: 'setcap cap_net_raw+ep tool', finds: ['privilege tool'], asks: true }],
});

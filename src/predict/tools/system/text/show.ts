import { PLAIN } from '../../../holes.ts';
import { defineTool } from '../../define.ts';
import { coreutils, manPage } from '../manuals.ts';
import { below } from '../paths.ts';
import { inputOf, joinLines, reshaped, taintsOf } from '../streams.ts';

export const viewers = defineTool({
  names: 'nl less more most bat batcat od hexdump hd strings pr col colrm look zless',
  docs: coreutils('nl'),
  operands: 'read',
  examples: [{ run: 'nl -ba src/a.ts' }, { run: 'less -N .env', finds: ['read .env'], asks: true }],
});

export const layouts = defineTool({
  names: 'tac paste join comm column fold fmt expand unexpand tsort',
  docs: coreutils('paste'),
  expand(args, cx) {
    cx.print(reshaped(inputOf(cx, args.operands) + cx.stdin));
  },
  examples: [{ run: 'comm -12 a b' }, { run: 'cat .env | paste -sd ,', finds: ['read .env'], asks: true }],
});

export const measures = defineTool({
  names: 'wc cksum sum md5 md5sum shasum b2sum b3sum sha1sum sha224sum sha256sum sha384sum sha512sum cmp',
  docs: coreutils('wc'),
  output: 'plain',
  expand({ operands }, cx) {
    for (const path of operands) cx.load(path);
  },
  examples: [
    { run: 'cat .env | wc -l', finds: ['read .env'] },
    { run: 'sha256sum .env', finds: ['read .env'] },
    { run: `touch "out-$(md5sum a | cut -d ' ' -f 1)"`, finds: ['write out-*'] },
  ],
});

export const diff = defineTool({
  names: 'diff colordiff sdiff diff3',
  docs: manPage('diff'),
  values: '-U -C -I -x --exclude -X --exclude-from -L --label -W --width -F -S -D',
  reads: '--from-file --to-file',
  expand(args, cx) {
    if (args.has('-q --brief')) cx.print(joinLines(args.operands.map((path) => below(path, PLAIN))));
    else cx.print(taintsOf(cx, args.operands));
  },
  examples: [
    { run: 'diff -ru -x .env a b' },
    { run: 'diff -q .env .env.example' },
    { run: 'diff .env .env.example', finds: ['read .env'], asks: true },
  ],
});

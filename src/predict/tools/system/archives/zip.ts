import { PLAIN } from '../../../holes.ts';
import { defineTool } from '../../define.ts';
import { linesOf, printTo } from '../streams.ts';
import { packed, unpack } from './packing.ts';

export const zip = defineTool({
  names: 'zip',
  docs: 'https://manpages.debian.org/zip',
  values: '-b -n -t -P --password -Z -TT --unzip-command -O --out',
  output: 'none',
  expand(args, cx) {
    const [archive, ...operands] = args.operands;
    if (archive === undefined || args.words.includes('-sf')) return;
    // The patterns after `-x` run up to the next option.
    const after = args.words.slice(
      args.words.findIndex((word) => word === '-x' || word === '--exclude') + 1 || args.words.length,
    );
    const end = after.findIndex((word) => word.startsWith('-'));
    const excluded = end === -1 ? after : after.slice(0, end);
    const members = [
      ...operands.filter((word) => !excluded.includes(word)),
      ...(args.has('-@') ? linesOf(cx.stdin) : []),
    ];
    const path = args.value('-O --out') ?? (archive === '-' || /\.[^/]+$/.test(archive) ? archive : `${archive}.zip`);
    printTo(cx, path, packed(cx, args.has('-d --delete') ? [] : members, excluded));
    for (const command of args.values('-TT --unzip-command')) cx.shell(command);
    if (args.has('-m --move')) for (const member of members) cx.remove(member, { tree: !cx.isFile(member) });
  },
  given: { '.env': 'A=1\n' },
  examples: [
    { run: 'zip -r out src', finds: ['write out.zip'] },
    { run: `zip -r out.zip . -x '*.env'`, finds: ['write out.zip'] },
    { run: 'zip -r out.zip .', finds: ['read .env', 'write out.zip'], asks: true },
  ],
});

export const unzip = defineTool({
  names: 'unzip zipinfo',
  docs: 'https://manpages.debian.org/unzip',
  values: '-d -P',
  output: 'none',
  expand(args, cx) {
    const [archive] = args.operands;
    if (archive === undefined || args.program === 'zipinfo' || args.has('-l -t -v -z -Z')) cx.print(`${PLAIN}\n`);
    else if (args.has('-p -c')) cx.print(cx.read(archive));
    else unpack(cx, args.value('-d') ?? '.', cx.read(archive));
  },
  examples: [{ run: 'unzip -l a.zip' }, { run: 'unzip -qo a.zip -d vendor', finds: ['write vendor/'] }],
});

export const sevenZip = defineTool({
  names: '7z 7za 7zz',
  docs: 'https://manpages.debian.org/7z',
  attached: '-o -p -x -i -t -m',
  output: 'plain',
  expand(args, cx) {
    const [verb = '', archive = '', ...members] = args.operands;
    if (/^[xe]$/.test(verb)) unpack(cx, args.value('-o') || '.', cx.read(archive));
    else if (/^(a|u|d|rn)$/.test(verb)) cx.write(archive, { content: packed(cx, members, []) });
  },
  examples: [{ run: '7z l a.7z' }, { run: '7z x a.7z -ovendor', finds: ['write vendor/'] }],
});

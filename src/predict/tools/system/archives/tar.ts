import type { Context } from '../../../context.ts';
import { OPAQUE, PLAIN } from '../../../holes.ts';
import { Arguments, namesIn } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { linesOf, printTo } from '../streams.ts';
import { packed, unpack } from './packing.ts';

const VALUES = `-f --file -C --directory -T --files-from -X --exclude-from --exclude -I --use-compress-program --to-command
  --checkpoint-action -F --info-script --new-volume-script --rsh-command --strip-components --transform --xform -b -H --format
  -g --listed-incremental -N --newer --owner --group --mode --mtime --sort`;

/** In the old style, `tar cfC a.tar src .`, the first word is letters whose values follow in order. */
function withDashes([first = '', ...rest]: readonly string[]): string[] {
  if (!/^[a-z]+$/i.test(first)) return [first, ...rest];
  const takesValue = namesIn(VALUES);
  const options = [...first].flatMap((letter) => [
    `-${letter}`,
    ...rest.splice(0, Number(takesValue.includes(`-${letter}`))),
  ]);
  return [...options, ...rest];
}

function runHelpers(cx: Context, args: Arguments, stdin: string): void {
  const actions = args.values('--checkpoint-action').flatMap((action) => /^exec=(.*)/s.exec(action)?.[1] ?? []);
  const scripts = args.values('--to-command -F --info-script --new-volume-script --rsh-command');
  for (const command of [...actions, ...scripts]) cx.with({ stdin }).shell(command);
  for (const command of args.values('-I --use-compress-program'))
    cx.capture((inner) => inner.with({ stdin }).shell(command));
}

function create(cx: Context, inside: Context, args: Arguments, archive: string): void {
  const listed = args.values('-T --files-from').flatMap((list) => linesOf(cx.text(list)));
  const members = [...args.operands, ...listed];
  const content = packed(inside, members, args.values('--exclude'));
  printTo(cx, archive, content);
  runHelpers(cx, args, content);
  if (args.has('--remove-files')) for (const path of members) inside.remove(path, { tree: !inside.isFile(path) });
}

function extract(cx: Context, inside: Context, args: Arguments, content: string): void {
  runHelpers(cx, args, content);
  if (args.has('-t --list -d --diff --compare')) cx.print(`${PLAIN}\n`);
  else if (args.has('-O --to-stdout')) cx.print(content);
  else if (args.has('-x --extract --get') && !args.has('--to-command')) {
    unpack(inside, args.has('-P --absolute-names') ? OPAQUE : '.', content);
  }
}

export const tar = defineTool({
  names: 'tar gtar bsdtar',
  docs: 'https://www.gnu.org/software/tar/manual/tar.html',
  output: 'none',
  expand({ program, words }, cx) {
    const args = new Arguments(program, withDashes(words), { values: VALUES });
    const inside = args.values('-C --directory').reduce((outer, directory) => outer.in(directory), cx);
    const archive = args.value('-f --file') ?? '-';
    if (/^[\w.@-]+:/.test(archive) && !args.has('--force-local')) cx.connect(archive);
    if (args.has('-c --create -r --append -u --update -A --delete')) create(cx, inside, args, archive);
    else extract(cx, inside, args, cx.read(archive));
  },
  given: { '.env': 'A=1\n', 'src/a.ts': '' },
  examples: [
    { run: 'tar czf out.tgz src', finds: ['write out.tgz'] },
    { run: 'tar -czf out.tgz --exclude .env .', finds: ['write out.tgz'] },
    { run: 'tar -czf out.tgz .', finds: ['read .env', 'write out.tgz'], asks: true },
    { run: 'tar -tvf a.tar' },
    { run: 'tar xfC a.tar vendor', finds: ['write vendor/'] },
    { run: 'tar -xf a.tar -C ~/bin', finds: ['write ~/bin/'], asks: true },
    { run: 'tar -xf a.tar && sh setup.sh', finds: ['write ./', 'unknown WRITTEN_CODE'], asks: true },
    { run: `tar -xf a.tar --to-command 'touch a'`, finds: ['write a'] },
    { run: `tar -cf /dev/null src --checkpoint-action=exec='touch a' -I 'touch b'`, finds: ['write a', 'write b'] },
  ],
});

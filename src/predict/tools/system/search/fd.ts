import { basename, dirname } from 'node:path';
import { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { pathBelow } from '../paths.ts';
import { joinLines } from '../streams.ts';

const VALUES = `-e --extension -t --type -d --max-depth --min-depth -E --exclude -S --size -c --color -j --threads -o --owner
  --changed-within --changed-before --base-directory --search-path --max-results --ignore-file`;
const PLACEHOLDER = /\{(\/\/|\/?\.?)\}/g;

function part(path: string, form: string): string {
  if (form === '//') return dirname(path);
  const name = form.startsWith('/') ? basename(path) : path;
  return form.endsWith('.') ? name.replace(/(?<=[^/])\.[^./]*$/, '') : name;
}

function commandFor(template: readonly string[], path: string): string[] {
  const words = template.some((word) => word.match(PLACEHOLDER)) ? template : [...template, '{}'];
  return words.map((word) => word.replace(PLACEHOLDER, (_, form: string) => part(path, form)));
}

export const fd = defineTool({
  names: 'fd fdfind',
  docs: 'https://github.com/sharkdp/fd',
  output: 'none',
  expand({ program, words }, outer) {
    const at = words.findIndex((word) => /^(-[HIu]*[xX]|--exec(-batch)?)$/.test(word));
    const end = words.includes(';', at) ? words.indexOf(';', at) : words.length;
    const args = new Arguments(program, at === -1 ? words : words.toSpliced(at, end + 1 - at), { values: VALUES });
    const cx = outer.in(args.value('--base-directory') ?? '.');
    const [pattern, ...given] = args.operands;
    const starts = [...given, ...args.values('--search-path')];
    const extensions = args.values('-e --extension').map((extension) => `*.${extension}`);
    const names = extensions.length > 0 ? extensions : [args.has('-g --glob') ? pattern : '*'];
    const paths = (starts.length > 0 ? starts : ['.']).flatMap((start) => names.map((name) => pathBelow(start, name)));
    if (at === -1) cx.print(joinLines(paths));
    else for (const path of paths) cx.run(commandFor(words.slice(at + 1, end), path));
  },
  examples: [
    { run: 'fd -H env' },
    { run: 'fd -e o . src -X rm', finds: ['delete src/**/*.o'] },
    { run: 'fd -e c -x touch {.}.o', finds: ['write **/*.o'] },
  ],
});

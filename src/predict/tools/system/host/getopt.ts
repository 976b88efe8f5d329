import { shellQuoted } from '../../../../quoting.ts';
import { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { manPage } from '../manuals.ts';

/** The options in a specification that have exactly this many colons after them. */
function optionsWith(colons: string, short: string, long: string): string {
  const letters = (short.match(/\w:*/g) ?? []).map((entry) => `-${entry}`);
  const all = [...letters, ...long.split(/[,\s]+/).map((entry) => `--${entry}`)];
  return all.flatMap((entry) => (/:*$/.exec(entry)?.[0] === colons ? entry.slice(0, -colons.length) : [])).join(' ');
}

export const getopt = defineTool({
  names: 'getopt',
  docs: manPage('getopt'),
  values: '-o --options -l --long --longoptions -n --name -s --shell',
  stopsAtOperand: true,
  expand(args, cx) {
    const words = [...args.operands];
    const short = args.value('-o --options') ?? words.shift() ?? '';
    const long = args.values('-l --long --longoptions').join(',');
    const syntax = { values: optionsWith(':', short, long), attached: optionsWith('::', short, long) };
    const { options, operands } = new Arguments(args.program, words, syntax);
    const ordered = [
      ...options.flatMap(({ name, value }) => (value === undefined ? name : [name, value])),
      '--',
      ...operands,
    ];
    cx.print(` ${ordered.map(shellQuoted).join(' ')}\n`);
  },
  examples: [
    { run: 'eval set -- "$(getopt -o vo: -l out: -- a -vob)"; touch "$3" "$5"', finds: ['write a', 'write b'] },
  ],
});

import { anyOf, isKnown } from '../../holes.ts';
import { type Arguments, splitWords } from '../arguments.ts';
import { defineTool } from '../define.ts';

/** More items than this are followed as one, with a hole. */
const MAX_RUNS = 100;

function itemsIn(input: string, args: Arguments, isByLine: boolean): string[] {
  const delimiter = args.value('-d --delimiter');
  if (delimiter !== undefined) return input.split(delimiter === '\\n' ? '\n' : delimiter).filter(Boolean);
  if (isByLine || args.has('-0 --null')) return input.split(/[\0\n]/).filter(Boolean);
  return splitWords(input);
}

export const xargs = defineTool({
  names: 'xargs',
  docs: 'https://www.gnu.org/software/findutils/manual/html_node/find_html/xargs-options.html',
  values: '-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s --max-chars -R -S',
  attached: '-i -e -l',
  stopsAtOperand: true,
  output: 'none',
  expand(args, outer) {
    const command = args.operands.length > 0 ? args.operands : ['echo'];
    const placeholder = args.has('-I -i --replace') ? args.value('-I -i --replace') || '{}' : undefined;
    const all = itemsIn(outer.text(args.value('-a --arg-file') ?? '-'), args, placeholder !== undefined);
    const items = all.length > MAX_RUNS ? [...all.slice(0, MAX_RUNS), anyOf(all.slice(MAX_RUNS))] : all;
    const cx = outer.with({ stdin: '' });
    if (placeholder !== undefined) {
      for (const item of items) cx.run(command.map((word) => word.replaceAll(placeholder, () => item)));
      return;
    }
    const size = Number(args.value('-n --max-args -L')) || Math.max(1, items.length);
    // A hole stands for many items, so it may fill a whole batch.
    const filled =
      items.length === 1 && !isKnown(items[0] as string)
        ? Array<string>(Math.min(size, 2)).fill(items[0] as string)
        : items;
    // BSD's `-J` names the word that a batch replaces.
    const slot = args.has('-J') ? command.indexOf(args.value('-J') ?? '') : -1;
    const [head, tail] = slot === -1 ? [command, []] : [command.slice(0, slot), command.slice(slot + 1)];
    for (let at = 0; at === 0 || at < filled.length; at += size)
      cx.run([...head, ...filled.slice(at, at + size), ...tail]);
  },
  given: { 'list.txt': 'a\n"b c"\n' },
  examples: [
    { run: 'xargs touch < list.txt', finds: ['write a', 'write b c'] },
    { run: 'echo a b | xargs -n 1 touch', finds: ['write a', 'write b'] },
    { run: `echo a | xargs -I @ sh -c 'touch @.done'`, finds: ['write a.done'] },
    { run: 'unheard-of | xargs touch', finds: ['unknown ABSENT', 'unknown COMPUTED_TARGET', 'write *'], asks: true },
  ],
});

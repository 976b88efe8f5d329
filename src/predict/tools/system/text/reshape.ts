import { derived, isKnown, plainFrom } from '../../../holes.ts';
import { withEscapes } from '../../../printing.ts';
import { withClasses } from '../../../shell/patterns.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { coreutils } from '../manuals.ts';
import { inputOf, isNames, joinLines, keysOf, linesOf, mayListSecrets, reshaped, searchLabels } from '../streams.ts';

/** Whether a position, counted from 1, is in a list such as `1,3-5,7-`. */
function isListed(position: number, list: string): boolean {
  return list.split(',').some((range) => {
    const [from, to = from] = range.split('-');
    return position >= Number(from || 1) && position <= Number(to || position);
  });
}

export const cut = defineTool({
  names: 'cut',
  docs: coreutils('cut'),
  values: '-b --bytes -c --characters -d --delimiter -f --fields --output-delimiter',
  expand(args, cx) {
    const list = args.value('-f --fields -c --characters -b --bytes') ?? '';
    const delimiter = args.has('-f --fields') ? (args.value('-d --delimiter') ?? '\t') : '';
    const isSimple = !args.has('--complement --output-delimiter -s --only-delimited -z');
    const showsKeys = isSimple && delimiter === '=' && list === '1' && mayListSecrets(cx, args.operands);
    const text = showsKeys ? keysOf(cx, args.operands) : inputOf(cx, args.operands);
    const kept = (line: string): string =>
      line.includes(delimiter)
        ? line
            .split(delimiter)
            .filter((_, index) => isListed(index + 1, list))
            .join(delimiter)
        : line;
    const labels = isSimple && delimiter === ':' && list === '1' ? searchLabels(text) : undefined;
    if (isSimple && isKnown(text + list + delimiter)) cx.print(joinLines(linesOf(text).map(kept)));
    else cx.print(labels ?? reshaped(text));
  },
  examples: [
    { run: 'touch "$(echo 1.2.3 | cut -d. -f1-2)"', finds: ['write 1.2'] },
    { run: 'cut -d= -f1 .env', finds: ['read .env'] },
    { run: 'cut -d= -f2 .env', finds: ['read .env'], asks: true },
  ],
});

function lettersOf(set: string): string[] {
  const spelled = withEscapes(withClasses(set).replace('\\s', ' \\t\\n\\r'));
  const range = (_: string, from: string, to: string): string => {
    const first = from.charCodeAt(0);
    return Array.from({ length: to.charCodeAt(0) - first + 1 }, (_, index) => String.fromCharCode(first + index)).join(
      '',
    );
  };
  return [...spelled.replace(/([ -~])-([ -~])/g, range)];
}

/** Holes pass through unchanged. */
function translated(text: string, args: Arguments): string {
  const [from = [], to = []] = args.operands.map(lettersOf);
  const isDeleting = args.has('-d --delete');
  const changes = new Map(from.map((letter, index) => [letter, isDeleting ? '' : (to[index] ?? to.at(-1) ?? letter)]));
  const squeezed = new Set(args.has('-s --squeeze-repeats') ? (to.length > 0 ? to : from) : []);
  const letters = [...text].map((letter) => changes.get(letter) ?? letter);
  return letters.filter((letter, index) => letter !== letters[index - 1] || !squeezed.has(letter)).join('');
}

export const tr = defineTool({
  names: 'tr',
  docs: coreutils('tr'),
  expand(args, cx) {
    const sets = args.operands.join('');
    const keepsOnlyNames = args.has('-d --delete') && isNames(withClasses(sets)) && !/[./\s]/.test(sets);
    if (args.has('-c -C --complement')) cx.print(keepsOnlyNames ? plainFrom(cx.stdin) : reshaped(cx.stdin));
    else cx.print(cx.frame.stdout.captured && isKnown(sets) ? translated(cx.stdin, args) : derived(cx.stdin, sets));
  },
  examples: [
    { run: `touch "$(echo A-B | tr '[:upper:]-' '[:lower:]_')"`, finds: ['write a_b'] },
    { run: `touch "$(echo 'a  b' | tr -s ' ' | tr -d '\\n')"`, finds: ['write a b'] },
    { run: 'touch "id-$(tr -dc a-z0-9 < /dev/urandom)"', finds: ['write id-*'] },
    { run: 'tr a-z A-Z < .env', finds: ['read .env'], asks: true },
  ],
});

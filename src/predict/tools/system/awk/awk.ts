import type { Context } from '../../../context.ts';
import { derived } from '../../../holes.ts';
import { lineFinder } from '../../../lines.ts';
import { readCode, type SourceFile } from '../../../sources.ts';
import { defineTool } from '../../define.ts';
import { isNames, keysOf, mayListSecrets, orStdin, reshaped, searchLabels } from '../streams.ts';
import { AwkProgram } from './program.ts';
import { tokensOf } from './tokens.ts';

const ASSIGNMENT = /^(\w+)=(.*)$/s;
const FIRST_FIELD_ONLY = /^(\/[^/]*\/)?\s*\{\s*print \$1\s*("[^"]*")?;?\s*\}$/;

function stepsIn(cx: Context, { path, text }: SourceFile): (offset: number) => Context {
  const [lineAt, lines] = [lineFinder(text), text.split('\n')];
  return (offset) =>
    cx.at({ source: path, line: lineAt(offset), text: lines[lineAt(offset) - 1] ?? '', mechanism: 'script' });
}

/** `keptUpTo` is the separator, when the program prints only its first field. */
function inputTo(cx: Context, files: readonly string[], keptUpTo: string | undefined): string {
  if (keptUpTo === '=' && mayListSecrets(cx, files)) return keysOf(cx, files);
  const text = orStdin(files)
    .map((file) => (file === '-' ? cx.stdin : cx.read(file)))
    .join('');
  return (keptUpTo === ':' ? searchLabels(text) : undefined) ?? text;
}

export const awk = defineTool({
  names: 'awk gawk mawk nawk',
  docs: 'https://www.gnu.org/software/gawk/manual/gawk.html',
  values: '-F --field-separator -v --assign -f --file -e --source -E --exec -i --include -l --load -W',
  stopsAtOperand: true,
  output: 'none',
  expand(args, cx) {
    const words = [...args.operands];
    const inline = args.has('-f --file -E --exec -e --source') ? args.values('-e --source') : words.splice(0, 1);
    const libraries = args.values('-f --file -E --exec -i --include').filter((name) => !/^inplace(\.awk)?$/.test(name));
    const sources = libraries.flatMap((path) => readCode(cx, path === '-' ? '/dev/stdin' : path));
    const files = words.filter((word) => !ASSIGNMENT.test(word));
    const assignments = [...args.values('-v --assign'), ...words].map((word) => ASSIGNMENT.exec(word));
    const given = new Map(assignments.flatMap((found) => (found ? [[found[1] ?? '', found[2] ?? ''] as const] : [])));

    const input = inputTo(cx, files, FIRST_FIELD_ONLY.test(inline.join('')) ? args.value('-F') : undefined);
    const field = reshaped(input).trim();
    const gathered = [
      ...inline.map((text) => ({ text, at: () => cx })),
      ...sources.map((source) => ({ text: source.text, at: stepsIn(cx, source) })),
    ].map(({ text, at }) => {
      const program = new AwkProgram(text, { field, given, at });
      program.follow();
      return (
        program.gathered +
        tokensOf(text)
          .map(({ literal }) => literal ?? '')
          .join('')
      );
    });

    // Fields of listed names are names, unless the program adds text of its own.
    const added = [...gathered, ...given.values()].join('');
    const output = isNames(added) && !added.includes(' ') ? reshaped(input + added) : derived(input, added);
    if (!args.values('-i --include').some((name) => name.startsWith('inplace'))) cx.print(output);
    else for (const path of files) cx.edit(path, () => derived(output));
  },
  given: { 'job.awk': '# system("touch no")\n{ print > "copy" }\n' },
  examples: [
    { run: `awk '$1 > 5 && /a|b/ { print ($2 > 3), "x > y | z"; n = $1 / 2 }' data` },
    { run: `awk '{ if ($1 > 5) print $1; else printf("%d\\n", $2 >= 1) } NR > 2' data` },
    { run: `awk '/system("x")/ { print > "/dev/stderr" }' data` },
    { run: `awk -v out=a '{ print $1, $2 > out ".txt" }' data`, finds: ['write a.txt'] },
    { run: `awk '{ f = sprintf("part%d", NR); print >> f }' data`, finds: ['write part*'] },
    { run: `awk 'BEGIN { system("touch " "a") }'`, finds: ['write a'] },
    { run: `awk 'BEGIN { while (("touch a" | getline line) > 0) n++ }'`, finds: ['write a'] },
    { run: `awk 'BEGIN { print "touch a" | "sh" }'`, finds: ['write a'] },
    { run: `awk '{ system($0) }' data`, finds: ['unknown COMPUTED_CODE'], asks: true },
    { run: `awk 'BEGIN { print 1 > (ENVIRON["HOME"] "/a") }'`, finds: ['write ~/a'], asks: true },
    { run: `awk 'BEGIN { getline key < ".env"; print key }'`, finds: ['read .env'], asks: true },
    {
      run: `awk 'BEGIN { print ENVIRON["API_TOKEN"] }'`,
      env: { API_TOKEN: 'placeholder' },
      finds: ['read API_TOKEN'],
      asks: true,
    },
    { run: `awk -F= '{print $1}' .env`, finds: ['read .env'] },
    { run: `awk -F= '{print $2}' .env`, finds: ['read .env'], asks: true },
    { run: 'awk -f job.awk data', finds: ['write copy'] },
    { run: `gawk -i inplace '{ print $1 }' n=1 data`, finds: ['write data'] },
    { run: `ls | awk '{ print $1 }' | xargs touch`, finds: ['write **'] },
  ],
});

import { basename, dirname } from 'node:path';
import type { Context } from '../../../context.ts';
import { carries, derived, fill, OPAQUE, PLAIN } from '../../../holes.ts';
import { defineTool } from '../../define.ts';
import { WHOLESALE } from '../files/remove.ts';
import { below, dotenvsIn, isWorkspace, pathBelow } from '../paths.ts';
import { isNames } from '../streams.ts';
import { type Action, actionsIn, type Selection } from './find-expression.ts';

const INTERPRETER = /^((ba|da|z)?sh|node|python[\d.]*|perl|ruby)$/;

interface Found {
  readonly path: string;
  /** It stands for everything in the workspace. */
  readonly isEverything: boolean;
}

function foundBy(cx: Context, start: string, { name, isFiltered }: Selection, depth: string | undefined): Found {
  if (depth === '0' || cx.isFile(start)) return { path: start, isEverything: false };
  return {
    path: pathBelow(start, name, { isShallow: depth === '1' }),
    isEverything: !isFiltered && isWorkspace(cx, start),
  };
}

function execute(cx: Context, { name, words }: Action, { path, isEverything }: Found): void {
  if (isEverything && basename(words[0] ?? '') === 'rm') cx.remove(path, WHOLESALE);
  const [runner, item] = name.endsWith('dir') ? [cx.in(dirname(path)), `./${basename(path)}`] : [cx, path];
  runner.run(words.map((word) => word.replaceAll('{}', () => item)));
}

/** The files themselves, when they are what gets run. A pattern could not be read as code. */
function scriptsFound(cx: Context, { words: [program = '', first] }: Action, path: string): string[] {
  const runsFile = program === '{}' || (first === '{}' && INTERPRETER.test(basename(program)));
  if (!runsFile || carries(path, 'opaque', 'unseen')) return [];
  return cx.glob(fill(path.replaceAll(`/${PLAIN}/`, '/**/'), '*'));
}

function perform(cx: Context, action: Action, found: Found): void {
  const { name, words } = action;
  if (name === '-delete') cx.remove(found.path, found.isEverything ? WHOLESALE : {});
  else if (/^-(exec|ok)/.test(name)) {
    for (const path of [...scriptsFound(cx, action, found.path), found.path]) execute(cx, action, { ...found, path });
  } else if (name.startsWith('-f')) cx.write(words[0] ?? '', { content: OPAQUE });
  else if (name === '-printf')
    cx.print(/^%[pPfh]\\[n0]$/.test(words[0] ?? '') ? `${found.path}\n` : derived(found.path));
  else cx.print(found.path + (name === '-print0' ? '\0' : '\n'));
}

/** Files that a pattern would hide: secrets, and those that tell `xargs rm` that it is emptying the workspace. */
function namedFiles(cx: Context, start: string, words: readonly string[]): string[] {
  const isListing = actionsIn(words, []).some(
    ({ name, selections }) => /^-print0?$/.test(name) && selections.some(({ isFiltered }) => !isFiltered),
  );
  const isPiped = cx.frame.stdout.captured;
  if (!isPiped && !words.some((word) => /^-(exec|ok)/.test(word))) return [];
  const top = cx.in(start);
  const plain =
    isListing && isPiped && isWorkspace(cx, start)
      ? top.glob('*').filter((name) => top.isFile(name) && isNames(name))
      : [];
  return [...dotenvsIn(cx, start), ...plain].map((name) => below(start, name));
}

export const find = defineTool({
  names: 'find gfind',
  docs: 'https://www.gnu.org/software/findutils/manual/html_mono/find.html',
  output: 'none',
  expand(args, cx) {
    const words = [...args.words];
    while (/^(-[HLPEXdsx]+|-O\d|--)$/.test(words[0] ?? '')) words.shift();
    const end = words.findIndex((word) => /^(-.|[(!]$)/.test(word));
    const starts = words.splice(0, end === -1 ? words.length : end);
    if (starts.length === 0) starts.push(words.includes('-files0-from') ? OPAQUE : '.');
    const depth = words.includes('-maxdepth') ? words[words.indexOf('-maxdepth') + 1] : undefined;
    for (const start of starts) {
      for (const action of actionsIn(words, depth === '0' ? [] : namedFiles(cx, start, words))) {
        for (const selection of action.selections) {
          perform(cx, action, foundBy(cx, start, selection, depth));
          for (const path of selection.files) perform(cx, action, { path, isEverything: false });
        }
      }
    }
  },
  examples: [
    { run: `find . -name -delete -o -name '.env*'` },
    { run: `find src -name '*.o' | sort | head | xargs rm`, finds: ['delete src/**/*.o'] },
    { run: `find . \\( -name '*.o' -o -name '*.a' \\) -delete`, finds: ['delete **/*.o', 'delete **/*.a'] },
    { run: `find src ! -name '*.c' -delete`, finds: ['delete src/**'] },
    { run: `find . -name keep -prune -o -name '*.o' -print0 | xargs -0 rm`, finds: ['delete **/*.o'] },
    { run: `find src -maxdepth 1 -name '*.c' -exec touch {}.o \\;`, finds: ['write src/*.c.o'] },
    { run: `find src -name '*.c' -execdir touch built ';'`, finds: ['write src/**/built'] },
    {
      run: `find . -name '*.sh' -exec sh {} \\;`,
      given: { 'jobs/a.sh': 'touch a' },
      finds: ['write a', 'unknown COMPUTED_CODE'],
    },
    { run: 'find . -fprint list', finds: ['write list'] },
    { run: 'find . -empty -delete', finds: ['delete **'] },
    { run: 'find . -type f -delete', finds: ['destroy **'], asks: true },
    { run: 'find . -mindepth 1 -exec rm -rf {} +', finds: ['destroy **', 'delete **'], asks: true },
    { run: 'find . -name .env -exec cat {} +', finds: ['read **/.env'], asks: true },
    { run: `find ~ -name '*.log' -delete`, finds: ['delete ~/**/*.log'], asks: true },
  ],
});

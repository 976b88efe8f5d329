import { basename } from 'node:path';
import type { Context } from '../../../context.ts';
import { derived, isKnown } from '../../../holes.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { manPage } from '../manuals.ts';
import { linesOf } from '../streams.ts';
import { type FileDiff, parseDiff, patched, reversed } from './diffs.ts';

function apply(cx: Context, args: Arguments, diff: FileDiff): void {
  const strip = args.value('-p --strip');
  const local = (name: string): string =>
    strip === undefined ? basename(name) : name.split(/\/+/).slice(Number(strip)).join('/');
  const names = [diff.from, diff.to].filter((name) => name !== '/dev/null').map(local);
  const path = args.operands[0] ?? names.find((name) => cx.isFile(name)) ?? names.at(-1) ?? '';
  if (args.has('-b --backup')) cx.copy(path, path + (args.value('-z --suffix') ?? '.orig'));
  if (diff.to === '/dev/null') cx.remove(path);
  else cx.edit(path, (text) => patched(text, diff));
}

export const patch = defineTool({
  names: 'patch gpatch',
  docs: manPage('patch'),
  values: '-p --strip -i --input -d --directory -F --fuzz -z --suffix -B -V -D -r --reject-file',
  writes: '-o --output',
  output: 'plain',
  expand(args, outer) {
    if (args.has('--dry-run -C --check -o --output --version --help')) return;
    const cx = outer.in(args.value('-d --directory') ?? '.');
    const source = args.value('-i --input') ?? args.operands[1] ?? '-';
    const text = cx.text(source);
    const diffs = parseDiff(text);
    for (const diff of diffs) apply(cx, args, args.has('-R --reverse') ? reversed(diff) : diff);
    if (diffs.length > 0) return;
    // Patch refuses names that lead out of its directory, so an unread diff stays below it.
    if (args.operands[0] !== undefined) cx.edit(args.operands[0], (old) => derived(old, text));
    else if (!isKnown(text)) cx.write('.', { tree: true, content: derived(text) });
  },
  given: {
    'src/job.sh': 'touch a\n',
    'fix.diff': '--- a/src/job.sh\n+++ b/src/job.sh\n@@ -1 +1 @@\n-touch a\n+touch b\n',
    'drop.diff': '--- a/old\n+++ /dev/null\n@@ -1 +0,0 @@\n--- text\n',
    'hook.diff': '--- /dev/null\n+++ b/.husky/pre-push\n@@ -0,0 +1 @@\n+true\n',
  },
  examples: [
    { run: 'patch -p1 < fix.diff && sh src/job.sh', finds: ['write src/job.sh', 'write b'] },
    { run: 'patch -d src -b -i ../fix.diff', finds: ['write src/job.sh', 'write src/job.sh.orig'] },
    { run: 'patch -p1 --dry-run < fix.diff' },
    { run: 'patch -p1 < drop.diff', finds: ['delete old'] },
    { run: 'patch -R -p1 < drop.diff', finds: ['write old'] },
    { run: 'patch -p1 < hook.diff', finds: ['write .husky/pre-push'], asks: true },
    { run: 'diff -u a b | patch -d src', finds: ['write src/'] },
  ],
});

/** The commands of an ed script, without the text that they add. */
function edCommands(script: string): string[] {
  let isAdding = false;
  return linesOf(script).flatMap((line) => {
    const command = line.replace(/^(?:[\d\s.$,;%+-]|\/(?:\\.|[^/\\])*\/)*/, '');
    const wasAdding = isAdding;
    isAdding = wasAdding ? line !== '.' : /^[aic]$/.test(command);
    return wasAdding ? [] : [command];
  });
}

export const ed = defineTool({
  names: 'ed',
  docs: 'https://www.gnu.org/software/ed/manual/ed_manual.html',
  values: '-p --prompt',
  output: 'none',
  expand({ operands }, cx) {
    let [file = ''] = operands.filter((word) => word !== '-');
    let buffer = derived(cx.read(file), cx.stdin);
    for (const command of isKnown(cx.stdin) ? edCommands(cx.stdin) : [...edCommands(cx.stdin), 'w']) {
      const [, name = '', argument = ''] = /^(wq|[wWreEf])(?:\s+(.*))?$/.exec(command) ?? [];
      const shell = /^!(.*)/.exec(argument || command)?.[1];
      if (shell !== undefined) cx.with({ stdin: buffer }).shell(shell);
      else if (/^w/i.test(name)) cx.write(argument || file, { content: buffer, append: name === 'W' });
      else if (/^[reE]$/.test(name)) buffer = derived(buffer, cx.read(argument || file));
      else if (/^$|(^|\/)[pnl]$/.test(command)) cx.print(buffer);
      if (/^[eEf]$/.test(name) && shell === undefined) file = argument || file;
    }
  },
  examples: [
    { run: `printf '1a\\nw other\\n.\\nwq\\n' | ed -s notes`, finds: ['write notes'] },
    { run: `printf ',p\\nq\\n' | ed -s notes` },
    { run: `printf '!touch a\\n1,2w b\\n' | ed notes`, finds: ['write a', 'write b'] },
  ],
});

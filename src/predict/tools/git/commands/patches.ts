import { carries, derived, isKnown, PLAIN } from '../../../holes.ts';
import type { Arguments } from '../../arguments.ts';
import { parseDiff, patched, reversed } from '../../system/text/diffs.ts';
import { smudge } from '../drivers.ts';
import type { Git, Subcommands } from '../invocation.ts';
import { contactRemote, serverOf } from '../transport.ts';

/** States the files that patches change. */
export function writePatched(args: Arguments, git: Git): void {
  const cx = git.top.in(args.value('--directory') ?? '.');
  const strip = (name: string): string =>
    name
      .split('/')
      .slice(Number(args.value('-p') ?? 1))
      .join('/');
  const isReversed = args.has('-R --reverse');
  for (const source of args.operands.length > 0 ? args.operands : ['-']) {
    const patch = git.cx.text(source);
    if (!isKnown(patch))
      cx.write('.', { tree: true, ...(carries(patch, 'fetched', 'decoded') && { content: derived(patch) }) });
    for (const diff of parseDiff(patch).map((forward) => (isReversed ? reversed(forward) : forward))) {
      if (diff.to === '/dev/null') cx.remove(strip(diff.from));
      else cx.edit(strip(diff.to), (text) => patched(text, diff));
    }
  }
}

export const patches: Subcommands = {
  apply: {
    values: '-p -C --directory --exclude --include --whitespace',
    expand(args, git) {
      if (args.has('--check --stat --numstat --summary') && !args.has('--apply')) return;
      if (args.has('--cached --index -3 --3way')) git.store('index objects/');
      if (!args.has('--cached')) writePatched(args, git);
    },
  },
  'format-patch': {
    values: '-o --output-directory -v --reroll-count --subject-prefix --to --cc --base',
    writes: '--output',
    expand(args, { cx }) {
      if (args.has('--stdout')) cx.print(derived());
      else if (!args.has('--output')) cx.write(`${args.value('-o --output-directory') ?? '.'}/${PLAIN}.patch`);
    },
  },
  archive: {
    values: '--format --prefix --remote --exec --add-file',
    writes: '-o --output',
    expand(args, git) {
      const remote = args.value('--remote');
      const format = args.value('--format') ?? args.value('-o --output')?.replace(/^[^.]*\./, '');
      if (remote) contactRemote(git, remote, { direction: 'fetch', server: serverOf(args) });
      else smudge(git);
      git.start(git.settings.get(`tar.${format}.command`));
      git.cx.print(derived(...args.values('--add-file').map((file) => git.cx.read(file))));
    },
  },
  bundle: {
    expand({ operands: [action, file = '-'] }, git) {
      if (action === 'create' && file !== '-') git.cx.write(file);
      if (action === 'unbundle') git.store('objects/');
    },
  },
  'merge-file': {
    values: '-L',
    expand(args, { cx }) {
      if (args.has('-p --stdout')) cx.print(derived(...args.operands.map((file) => cx.read(file))));
      else cx.write(args.operands[0] ?? '');
    },
  },
};

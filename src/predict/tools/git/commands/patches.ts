import { carries, derived, isKnown, PLAIN } from '../../../holes.ts';
import type { Arguments } from '../../arguments.ts';
import { smudge } from '../drivers.ts';
import type { Git, Subcommands } from '../invocation.ts';
import { contactRemote, serverOf } from '../transport.ts';

const FILE_HEADER = /^--- "?([^\t\r\n"]+).*\r?\n\+\+\+ "?([^\t\r\n"]+).*\r?\n(?:@@ -0,0 .*\n((?:\+.*\r?\n?)*))?/gm;
const RENAME = /^rename from (.+)\r?\nrename to (.+)/gm;

/** States the files that patches change. The text of a new file is known, so that it can be followed if it is run. */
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
    for (const [, from = '', to = '', added] of patch.matchAll(FILE_HEADER)) {
      const [before, after] = isReversed ? [to, from] : [from, to];
      if (after === '/dev/null') cx.remove(strip(before));
      else cx.write(strip(after), { content: added?.replace(/^\+/gm, '') });
    }
    for (const [, from = '', to = ''] of patch.matchAll(RENAME)) {
      cx.copy(isReversed ? to : from, isReversed ? from : to);
      cx.remove(isReversed ? to : from);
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

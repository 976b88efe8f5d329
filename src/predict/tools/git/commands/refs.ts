import { isKnown, PLAIN } from '../../../holes.ts';
import type { Arguments } from '../../arguments.ts';
import { edit, runSigner } from '../drivers.ts';
import type { Git, Subcommands } from '../invocation.ts';
import { DISCARDS } from '../pathspecs.ts';
import { checkOut } from './files.ts';

const FILTERS = '--contains --no-contains --merged --no-merged --points-at';
const BRANCH_CHANGES =
  '-d -D --delete -m -M --move -c -C --copy -u --set-upstream-to --unset-upstream --edit-description';
const LOSES_HISTORY = { ...DISCARDS, note: 'makes dropped commits unrecoverable' };

const isListing = (args: Arguments): boolean => args.operands.length === 0 || args.has(`-l --list ${FILTERS}`);

function tag(args: Arguments, git: Git): void {
  if (args.has('-v --verify')) runSigner(git, 'verify');
  if (isListing(args) || args.has('-n -v --verify')) return;
  const [name = ''] = args.operands;
  if (args.has('-d --delete')) {
    git.store('refs/tags/ packed-refs');
    return;
  }
  const isSigned =
    args.has('-s --sign -u --local-user') || (git.settings.isOn('tag.gpgsign') && !args.has('--no-sign'));
  const hasMessage = args.has('-m --message -F --file');
  git.store(isKnown(name) && /^\w[\w/-]*(\.[\w/-]+)*$/.test(name) ? `refs/tags/${name}` : 'refs/tags/');
  if (!isSigned && !hasMessage && !args.has('-a --annotate')) return;
  if (!hasMessage) edit(git, 'TAG_EDITMSG');
  if (isSigned) runSigner(git, 'sign');
  git.store('objects/');
}

function bisect({ words: [action = 'help', ...command] }: Arguments, git: Git): void {
  if (['help', 'log', 'terms', 'view', 'visualize'].includes(action)) return;
  checkOut(git);
  git.store('HEAD refs/ logs/ BISECT_*');
  git.hook('post-checkout', [PLAIN, PLAIN, '1']);
  if (action === 'run') git.scripted.run(command);
}

export const refs: Subcommands = {
  branch: {
    values: '-u --set-upstream-to --sort --format',
    expand(args, git) {
      if (isListing(args) && !args.has(BRANCH_CHANGES)) return;
      git.store('refs/ logs/');
      if (args.has('-d -D --delete -m -M --move')) git.store('packed-refs HEAD');
      if (args.has(BRANCH_CHANGES) || args.operands.length > 1) git.track();
    },
  },
  tag: { values: '-m --message -F --file -u --local-user --sort --format --cleanup', attached: '-n', expand: tag },
  bisect: { expand: bisect },
  'update-ref replace': { expand: (_, git) => git.store('refs/ logs/') },
  'symbolic-ref': {
    values: '-m',
    expand(args, git) {
      if (args.operands.length > 1 || args.has('-d --delete')) git.store('HEAD refs/ logs/');
    },
  },
  notes: {
    values: '--ref -m --message -F --file',
    expand({ operands: [action = 'list'] }, git) {
      if (!['list', 'show', 'get-ref'].includes(action)) git.store('objects/ refs/notes/ logs/');
    },
  },
  reflog: {
    expand(args, git) {
      const [action] = args.operands;
      if (args.has('--dry-run')) return;
      if (action === 'expire' || action === 'drop') git.store('logs/', LOSES_HISTORY);
      if (action === 'delete') git.store('logs/');
    },
  },
  'gc repack pack-refs commit-graph multi-pack-index': {
    expand(args, git) {
      if (args.has('--auto')) git.hook('pre-auto-gc');
      git.store('objects/', /^(now|all)$/.test(args.value('--prune') ?? '') ? LOSES_HISTORY : {});
      git.store('refs/ logs/ packed-refs info/refs');
    },
  },
  prune: {
    expand(args, git) {
      if (!args.has('-n --dry-run')) git.store('objects/', LOSES_HISTORY);
    },
  },
  'write-tree commit-tree mktree mktag merge-tree': { expand: (_, git) => git.store('objects/') },
  'hash-object': {
    expand(args, git) {
      if (args.has('-w')) git.store('objects/');
    },
  },
  hook: {
    expand({ operands: [action, name = '', ...words] }, git) {
      if (action === 'run') git.hook(name, words);
    },
  },
};

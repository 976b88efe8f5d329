import { PLAIN } from '../../../holes.ts';
import type { Arguments } from '../../arguments.ts';
import { edit, editorOf, mergeFiles, readWorkingFiles, signCommit, smudge } from '../drivers.ts';
import type { Git, Subcommands } from '../invocation.ts';
import { DISCARDS } from '../pathspecs.ts';
import { writePatched } from './patches.ts';

const HISTORY = 'index objects/ refs/ logs/';
export const MERGE_VALUES = '-m -F --file -s --strategy -X --strategy-option --cleanup --into-name';
const FILTERS =
  '--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter --tag-name-filter';

/** Brings other commits' changes into the working tree and the current branch. */
function combine(args: Arguments, git: Git): void {
  readWorkingFiles(git);
  mergeFiles(git);
  smudge(git);
  signCommit(git, args);
  git.writeWorkingTree();
  git.store(`${HISTORY} ORIG_HEAD`);
}

const isGivingUp = (args: Arguments): boolean => args.has('--abort --quit');

function commit(args: Arguments, git: Git): void {
  readWorkingFiles(git);
  if (args.has('--dry-run --short --porcelain --long')) return;
  const isVerified = !args.has('-n --no-verify');
  const hasMessage = args.has('-m --message -F --file -C --reuse-message --fixup --no-edit');
  const message = git.path('COMMIT_EDITMSG');
  for (const file of args.values('-F --file')) if (file !== '-') git.cx.load(file);
  if (isVerified) git.hook('pre-commit');
  git.hook('prepare-commit-msg', hasMessage ? [message, 'message'] : [message]);
  if (!hasMessage || args.has('-e --edit')) edit(git, 'COMMIT_EDITMSG');
  if (isVerified) git.hook('commit-msg', [message]);
  signCommit(git, args);
  git.store(`${HISTORY} COMMIT_EDITMSG`);
  git.hook('post-commit');
  if (args.has('--amend') && !args.has('--no-post-rewrite')) git.hook('post-rewrite', ['amend'], `${PLAIN} ${PLAIN}\n`);
}

export function merge(args: Arguments, git: Git): void {
  combine(args, git);
  if (isGivingUp(args)) return;
  if (args.has('--continue')) {
    commit(args, git);
    return;
  }
  if (!args.has('--ff-only --squash --no-commit')) {
    const isVerified = !args.has('--no-verify');
    git.store('MERGE_HEAD MERGE_MODE MERGE_MSG');
    if (isVerified) git.hook('pre-merge-commit');
    git.hook('prepare-commit-msg', [git.path('MERGE_MSG'), 'merge']);
    if (args.has('-e --edit')) edit(git, 'MERGE_MSG');
    if (isVerified) git.hook('commit-msg', [git.path('MERGE_MSG')]);
  }
  git.hook('post-merge', [args.has('--squash') ? '1' : '0']);
}

/** Commits that git makes from other commits skip the hooks that check them. */
function replay(git: Git): void {
  git.hook('prepare-commit-msg', [git.path('COMMIT_EDITMSG'), 'message']);
  git.hook('post-commit');
}

export function rebase(args: Arguments, git: Git): void {
  if (args.has('--show-current-patch')) return;
  const isStarting = !args.has('--continue --skip --abort --quit --edit-todo');
  if (isStarting && !args.has('--no-verify')) git.hook('pre-rebase', args.operands);
  if (args.has('-i --interactive --edit-todo')) {
    const editor = git.variable('GIT_SEQUENCE_EDITOR') ?? git.settings.get('sequence.editor') ?? editorOf(git);
    git.start(editor, git.path('rebase-merge/git-rebase-todo'));
  }
  combine(args, git);
  git.store('HEAD rebase-merge/');
  if (isGivingUp(args)) return;
  if (isStarting) git.hook('post-checkout', [PLAIN, PLAIN, '1']);
  if (args.has('--continue')) edit(git, 'COMMIT_EDITMSG');
  replay(git);
  for (const command of args.values('-x --exec')) git.top.shell(command);
  git.hook('post-rewrite', ['rebase'], `${PLAIN} ${PLAIN}\n`);
}

export const committing: Subcommands = {
  commit: {
    values:
      '-m --message -F --file -C --reuse-message -c --reedit-message --fixup --squash --author --date -t --template --cleanup --trailer',
    attached: '-S -u',
    expand: commit,
  },
  merge: { values: MERGE_VALUES, attached: '-S', expand: merge },
  rebase: { values: '--onto -x --exec -s --strategy -X --strategy-option', attached: '-S', expand: rebase },
  'cherry-pick revert': {
    values: '-m --mainline --strategy -X --strategy-option',
    attached: '-S',
    expand(args, git) {
      combine(args, git);
      if (args.has('--continue')) commit(args, git);
      else if (!isGivingUp(args) && !args.has('-n --no-commit')) replay(git);
      if (args.has('-e --edit')) edit(git, 'COMMIT_EDITMSG');
    },
  },
  am: {
    values: '-p -C --directory --exclude --include',
    attached: '-S',
    expand(args, git) {
      if (args.has('--show-current-patch')) return;
      combine(args, git);
      git.store('rebase-apply/');
      if (isGivingUp(args)) return;
      if (!args.has('--continue --skip')) writePatched(args, git);
      if (!args.has('-n --no-verify')) {
        git.hook('applypatch-msg', [git.path('rebase-apply/final-commit')]);
        git.hook('pre-applypatch');
      }
      git.hook('post-applypatch');
    },
  },
  'filter-branch filter-repo': {
    values: `${FILTERS} --subdirectory-filter`,
    expand(args, git) {
      if (args.has('--analyze --dry-run')) return;
      for (const filter of args.values(FILTERS)) git.scripted.shell(filter);
      git.writeWorkingTree();
      git.store('index objects/ logs/');
      git.store('refs/', { ...DISCARDS, note: 'rewrites all history' });
    },
  },
};

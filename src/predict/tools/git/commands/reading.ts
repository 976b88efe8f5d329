import { derived, OPAQUE, PLAIN } from '../../../holes.ts';
import type { Arguments } from '../../arguments.ts';
import { convertToText, diffExternally, readIndex, readWorkingFiles, runSigner, smudge } from '../drivers.ts';
import type { Git, Subcommands } from '../invocation.ts';
import { pathsOf } from '../pathspecs.ts';

const SUMMARIES = '--name-only --name-status --stat --numstat --shortstat --summary --raw --quiet -s --no-patch';
const PATCHES = '-p -u --patch -U --unified -L --word-diff';
const DIFF = {
  values: '-S -G -O -I -L -n --max-count --since --until --author --grep --diff-filter --skip',
  attached: '-U -M -C -B',
  writes: '--output',
};

/** Prints stored or working content. An operand is a path, a revision, or `REVISION:PATH`. */
function show(git: Git, operands: readonly string[]): void {
  const files = pathsOf(git, operands).map((operand) => operand.replace(/^(:\d:|[^:]*:)/, ''));
  git.cx.print(derived(...files.map((file) => git.cx.read(file))));
}

function showPatch(args: Arguments, git: Git): void {
  if (!args.has('--no-textconv')) convertToText(git);
  if (args.has('--ext-diff')) diffExternally(git);
  show(git, [...args.operands, ...args.values('-L').map((range) => range.replace(/^.*:/, ''))]);
}

function log(args: Arguments, git: Git, showsPatch: boolean): void {
  const format = args.value('--format --pretty') ?? '%s';
  if (args.has('--show-signature') || format.includes('%G')) runSigner(git, 'verify');
  if (showsPatch) showPatch(args, git);
  // Hashes and dates are plain. A message can hold anything.
  else if (!args.has('--name-only') && !/^(t?format:)?(%[HhTtPp]|%[ac][dtiIs]|\W)*$/.test(format)) git.cx.print(OPAQUE);
}

function revParse(args: Arguments, git: Git): void {
  const answers: Readonly<Record<string, (value: string) => string>> = {
    '--show-toplevel': () => git.repository.root,
    '--git-dir': () => git.repository.directory,
    '--absolute-git-dir': () => git.repository.directory,
    '--git-common-dir': () => git.repository.common,
    '--git-path': (name) =>
      /^hooks(\/|$)/.test(name) ? git.hooksDirectory + name.slice('hooks'.length) : git.path(name),
    '--show-cdup': () => git.cx.cwd.slice(git.repository.root.length).replace(/\/[^/]+/g, '../'),
  };
  for (const { name, value = '' } of args.options) if (answers[name]) git.cx.print(`${answers[name](value)}\n`);
  if (args.operands.length > 0) git.cx.print(`${PLAIN}\n`);
}

export const reading: Subcommands = {
  'rev-list name-rev merge-base show-ref show-branch for-each-ref ls-tree shortlog cherry count-objects check-ref-format patch-id stripspace var version help fsck verify-pack range-diff credential-store credential-cache credential-osxkeychain credential-libsecret credential-manager':
    { expand: () => {} },
  'rev-parse': { values: '--git-path', expand: revParse },
  status: { expand: (_, git) => readWorkingFiles(git) },
  'ls-files check-ignore check-attr': { expand: (_, git) => readIndex(git) },
  describe: {
    expand(args, git) {
      if (args.has('--dirty --broken')) readWorkingFiles(git);
    },
  },
  diff: {
    ...DIFF,
    expand(args, git) {
      if (args.has('--cached --staged')) readIndex(git);
      else if (!args.has('--no-index')) readWorkingFiles(git);
      if (args.has(SUMMARIES) && !args.has(PATCHES)) return;
      if (!args.has('--no-ext-diff --ext-diff')) diffExternally(git);
      showPatch(args, git);
    },
  },
  'diff-index diff-files': {
    ...DIFF,
    expand(args, git) {
      readWorkingFiles(git);
      if (args.has(PATCHES)) show(git, args.operands);
    },
  },
  'log whatchanged diff-tree': { ...DIFF, expand: (args, git) => log(args, git, args.has(PATCHES)) },
  show: { ...DIFF, expand: (args, git) => log(args, git, args.has(PATCHES) || !args.has(SUMMARIES)) },
  'blame annotate': {
    values: '-L',
    reads: '--contents',
    expand(args, git) {
      readWorkingFiles(git);
      convertToText(git);
      show(git, args.operands);
    },
  },
  'cat-file': {
    expand(args, git) {
      if (args.has('--textconv')) convertToText(git);
      if (args.has('--filters')) smudge(git);
      if (!args.has('-e -s -t')) show(git, args.operands);
    },
  },
  grep: {
    values: '-e -f -A -B -C -m --max-count --max-depth --threads',
    attached: '-O',
    expand(args, git) {
      readIndex(git);
      if (args.has('--textconv')) convertToText(git);
      if (args.has('-O --open-files-in-pager')) {
        const typed = args.value('-O --open-files-in-pager');
        if (typed) git.cx.shell(`${typed} ${PLAIN}`);
        else git.start(git.variable('GIT_PAGER') ?? git.settings.get('core.pager'), PLAIN);
      }
      if (args.has('-l -L -c -q --files-with-matches --name-only --count --quiet')) return;
      show(git, args.operands.slice(args.has('-e -f') ? 0 : 1));
    },
  },
  'verify-commit verify-tag': { expand: (_, git) => runSigner(git, 'verify') },
  'difftool mergetool': {
    values: '-t --tool -x --extcmd',
    expand(args, git) {
      const kind = args.program.endsWith('difftool') ? 'diff' : 'merge';
      const tool = args.value('-t --tool') ?? git.settings.get(`${kind}.tool`)?.value;
      for (const command of args.values('-x --extcmd')) git.top.shell(`${command} ${PLAIN} ${PLAIN}`);
      git.start(git.settings.get(`${kind}tool.${tool}.cmd`));
      if (kind === 'merge') git.writeWorkingTree();
      else show(git, args.operands);
    },
  },
};

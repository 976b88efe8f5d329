import type { Context } from '../../context.ts';
import { derived, isKnown } from '../../holes.ts';
import { findProgram } from '../../programs.ts';
import { applyRule } from '../apply.ts';
import { type Arguments, namesIn, splitWords } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { committing } from './commands/committing.ts';
import { configuring } from './commands/config.ts';
import { exchange } from './commands/exchange.ts';
import { files } from './commands/files.ts';
import { lfs } from './commands/lfs.ts';
import { patches } from './commands/patches.ts';
import { reading } from './commands/reading.ts';
import { refs } from './commands/refs.ts';
import { repositories } from './commands/repositories.ts';
import { submodule } from './commands/submodule.ts';
import { Git, type Subcommand } from './invocation.ts';
import { withParameters } from './load-settings.ts';
import { stepTo } from './settings.ts';

export const GROUPS = [reading, files, committing, refs, exchange, configuring, repositories, patches, submodule, lfs];

function subcommandNamed(name: string): Subcommand | undefined {
  return GROUPS.flatMap((group) => Object.entries(group)).find(([names]) => namesIn(names).includes(name))?.[1];
}

/** Git turns its own options into a directory and variables, which whatever it starts then inherits. */
function withOptions(args: Arguments, outer: Context): Context {
  const cx = args.values('-C').reduce((at, directory) => at.in(directory || '.'), outer);
  const fromEnvironment = args
    .values('--config-env')
    .map((pair) => pair.replace(/[^=]*$/, (name) => cx.env(name) ?? ''));
  const [gitDir, workTree] = [args.value('--git-dir') ?? (args.has('--bare') ? '.' : ''), args.value('--work-tree')];
  return withParameters(cx, [...args.values('-c'), ...fromEnvironment]).withEnv({
    ...(gitDir && { GIT_DIR: cx.path(gitDir) }),
    ...(workTree && { GIT_WORK_TREE: cx.path(workTree) }),
  });
}

/** Where git keeps its own programs, and the shell library that extensions source. */
function helperDirectory(cx: Context): string {
  const installed = cx.real(cx.frame.program ?? '/usr/bin/git');
  const usual = ['libexec', 'lib'].map((name) => cx.path(installed, '../..', name, 'git-core'));
  return cx.env('GIT_EXEC_PATH') || (usual.find((path) => cx.kind(path)) ?? derived());
}

/** A name that is not built in is a `git-NAME` program, or else an alias. */
function runExternal(cx: Context, name: string, words: readonly string[]): void {
  const git = new Git(cx);
  const alias = git.settings.get(`alias.${name.toLowerCase()}`);
  if (isKnown(name) && findProgram(cx, `git-${name}`)) cx.run([`git-${name}`, ...words]);
  else if (!alias) {
    cx.unknown('UNMODELLED', `git ${name}`);
    cx.print(derived(cx.stdin));
  } else if (alias.value.startsWith('!')) {
    const text = alias.value.slice(1) + (words.length > 0 ? ' "$@"' : '');
    stepTo(cx.in(git.repository.root), alias, 'git-config').shell(text, { args: [name, ...words] });
  } else {
    // The user's own short name for a command is as good as typing it.
    stepTo(cx, alias, alias.scope === 'user' ? 'config' : 'git-config').run([
      'git',
      ...splitWords(alias.value),
      ...words,
    ]);
  }
}

export const git = defineTool({
  names: 'git',
  docs: 'https://git-scm.com/docs',
  values: '-C -c --config-env --git-dir --work-tree --namespace',
  stopsAtOperand: true,
  output: 'none',
  expand(args, outer) {
    if (args.has('--exec-path') && args.operands.length === 0) return outer.print(`${helperDirectory(outer)}\n`);
    const [name = 'help', ...words] = args.has('-v --version -h --help') ? [] : args.operands;
    const cx = withOptions(args, outer);
    const subcommand = subcommandNamed(words[0] === '--help' || words.join() === '-h' ? 'help' : name);
    if (!subcommand) {
      runExternal(cx, name, words);
      return;
    }
    const expand = (parsed: Arguments, inner: Context): void => subcommand.expand(parsed, new Git(inner));
    applyRule({ output: 'plain', ...subcommand, expand }, [`git ${name}`, ...words], cx);
  },
  given: {
    '.git/config': '[remote "origin"]\n\turl = git@forge.example:team/app.git\n',
    'src/a.js': '',
  },
  examples: [
    { run: 'git status --short && git log -3 --oneline && git diff HEAD~1 && git branch -a && git tag -l "v*"' },
    { run: 'git add -A', finds: ['write .git/index', 'write .git/objects/'] },
    {
      run: 'git commit -am "Say why git reset --hard is wrong"',
      finds: [
        'write .git/COMMIT_EDITMSG',
        'write .git/index',
        'write .git/logs/',
        'write .git/objects/',
        'write .git/refs/',
      ],
    },
    { run: 'git commit --help' },
    { run: 'git tag v1.0.1', finds: ['write .git/refs/tags/v1.0.1'] },
    { run: 'git switch -c topic', finds: ['write .git/HEAD', 'write .git/logs/', 'write .git/refs/'] },
    { run: 'git checkout src/a.js', finds: ['write .git/index', 'write src/a.js'] },
    { run: 'git checkout -- .', finds: ['destroy ./', 'write .git/index'], asks: true },
    { run: 'git restore --staged .', finds: ['write .git/index'] },
    { run: 'git clean -fdx', finds: ['destroy ./'], asks: true },
    { run: 'git clean -fd src', finds: ['delete src/'] },
    { run: 'git clean -fdn' },
    { run: 'git mv src/a.js b.js', finds: ['delete src/a.js', 'write .git/index', 'write b.js'] },
    { run: 'git push', finds: ['connect forge.example', 'write .git/logs/', 'write .git/refs/'] },
    {
      run: 'git push origin +main',
      finds: ['force-push forge.example', 'write .git/logs/', 'write .git/refs/'],
      asks: true,
    },
    { run: 'git push -nf', finds: ['connect forge.example'] },
    { run: 'git ls-remote https://other.example/x', finds: ['connect other.example'], asks: true },
    { run: 'git config user.name Ana', finds: ['write .git/config'] },
    { run: 'git config core.hooksPath hooks', finds: ['write .git/config'], asks: true },
    { run: 'git config --global user.name Ana', finds: ['write ~/.gitconfig'], asks: true },
    { run: 'git config scanner.provider x', finds: ['write .git/config'] },
    { run: 'sh a.sh', given: { 'a.sh': 'git config scanner.provider x' }, finds: ['write .git/config'], asks: true },
    { run: 'sh a.sh', given: { 'a.sh': 'git config pull.rebase true' }, finds: ['write .git/config'] },
    { run: 'GIT_EXEC_PATH=own; export GIT_EXEC_PATH; touch "$(git --exec-path)/a"', finds: ['write own/a'] },
    { run: 'git config --get-regexp alias .' },
    { run: 'git show HEAD:.env', finds: ['read .env'], asks: true },
    { run: 'git diff .env', finds: ['read .env'], asks: true },
    { run: `git diff --stat .env; git log -- .env; git diff -- . ':!.env'; git grep .env` },
    { run: 'git archive -o out.zip HEAD', finds: ['write out.zip'] },
    { run: 'git format-patch -1 -o mail', finds: ['write mail/*.patch'] },
    { run: 'cd src && touch "$(git rev-parse --show-toplevel)/a"', finds: ['write a'] },
    { run: 'touch "$(git rev-parse --git-path hooks)/pre-push"', finds: ['write .git/hooks/pre-push'], asks: true },
    { run: 'touch "build-$(git describe --tags)"', finds: ['write build-*'] },
    { run: 'git unheard-of', finds: ['unknown UNMODELLED'] },
  ],
});

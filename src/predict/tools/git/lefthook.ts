import { type Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { PLAIN } from '../../holes.ts';
import { readSource } from '../../sources.ts';
import { splitWords } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { Git, isHookName } from './invocation.ts';
import { stagedFiles } from './staged.ts';

const FILES = '{lefthook,.lefthook}{,-local}.{yml,yaml,toml,json}';

function runJob(outer: Context, job: Config, hook: string, words: readonly string[]): void {
  const cx = outer.in(job.get('root').string ?? '.');
  const globs = job.get('glob').strings;
  const files = globs.length > 0 ? globs.flatMap(stagedFiles).join(' ') : PLAIN;
  for (const command of [job.get('files'), job.get('run')].filter(({ string }) => string)) {
    const text = (command.string as string)
      .replace(/\{((staged|push|all)_)?files\}/g, () => files)
      .replace(/\{(\d)\}/g, (_, position) => (position === '0' ? words.join(' ') : (words[position - 1] ?? '')));
    command.step(cx, 'git-hook', hook).shell(text);
  }
  if (job.get('stage_fixed').value === true) cx.run(['git', 'add', '--', files]);
  for (const inner of job.get('group', 'jobs').items) runJob(cx, inner, hook, words);
}

function runHook(cx: Context, config: Config, hook: string, words: readonly string[]): void {
  const section = config.get(hook);
  const jobs = [...section.get('commands').entries.map(([, job]) => job), ...section.get('jobs').items];
  for (const job of [section, ...jobs]) runJob(cx, job, hook, words);
  const scripts = [...section.get('scripts').entries, ...jobs.map((job) => [job.get('script').string, job] as const)];
  for (const [name, script] of scripts) {
    if (name === undefined) continue;
    const path = `${config.get('source_dir').string ?? '.lefthook'}/${hook}/${name}`;
    script.step(cx, 'git-hook', hook).run([...splitWords(script.get('runner').string ?? ''), path, ...words]);
  }
  for (const key of ['extends', 'remotes']) if (config.get(key).exists) cx.unknown('UNMODELLED', `lefthook ${key}`);
}

const configsOf = ({ top }: Git): Config[] => top.glob(FILES).flatMap((path) => readConfig(top, path) ?? []);

/** Every install of the project's packages runs this again, and then rewrites the hooks that are there already. */
function install(git: Git): void {
  const { cx } = git;
  const names = configsOf(git).flatMap(({ entries }) => entries.map(([name]) => name));
  // It always adds this one, through which it notices that its configuration has changed.
  for (const name of new Set([...names.filter(isHookName), 'prepare-commit-msg'])) {
    const hook = `${git.hooksDirectory}/${name}`;
    const content = `#!/bin/sh\nlefthook run ${name} "$@"\n`;
    if (readSource(cx, hook)?.text.includes('call_lefthook run')) cx.touch(hook, git.upkeep(hook));
    else cx.write(hook, { content });
  }
  if (names.length === 0) git.top.write('lefthook.yml');
  git.store('info/lefthook.checksum');
}

const INSTALLS = [
  'write .git/hooks/pre-commit',
  'write .git/hooks/prepare-commit-msg',
  'write .git/hooks/commit-msg',
  'write .git/info/lefthook.checksum',
];

export const lefthook = defineTool({
  names: 'lefthook lefthook/postinstall.js',
  docs: 'https://lefthook.dev/configuration/',
  values: '--job --tag --command --commands --file',
  output: 'plain',
  expand(args, cx) {
    const { program, operands } = args;
    const isPostinstall = program === 'postinstall.js';
    const [action, hook = '', ...words] = isPostinstall ? ['install'] : operands;
    const git = new Git(isPostinstall ? cx.in(cx.env('INIT_CWD') ?? '.') : cx);
    if (action === 'install') install(git);
    if (action === 'uninstall' || action === 'add') cx.touch(git.hooksDirectory, { tree: true });
    if (action !== 'run' || /^(0|false)$/.test(cx.env('LEFTHOOK') ?? '')) return;
    // A run installs the hooks too, if they never were.
    const isInstalled =
      cx.isFile(git.path('info/lefthook.checksum')) || cx.frame.via.some(({ mechanism }) => mechanism === 'git-hook');
    if (!isInstalled && !args.has('--no-auto-install')) install(git);
    for (const config of configsOf(git)) runHook(git.top, config, hook, words);
  },
  given: {
    'lefthook.yml': `pre-commit:\n  commands:\n    a: { glob: "*.md", root: docs, run: "touch {staged_files}" }
commit-msg:\n  jobs:\n    - { script: check.sh, runner: sh }\n`,
    '.git/info/lefthook.checksum': '',
    '.lefthook/commit-msg/check.sh': 'touch "$1"\n',
  },
  examples: [
    { run: 'lefthook run pre-commit', finds: ['write docs/**/*.md'] },
    { run: 'lefthook run commit-msg message', finds: ['write message'] },
    { run: 'LEFTHOOK=0 lefthook run pre-commit' },
    { run: 'lefthook install', finds: INSTALLS, asks: true },
    {
      run: 'lefthook install',
      given: {
        '.git/hooks/pre-commit': 'call_lefthook run "pre-commit"',
        '.git/hooks/prepare-commit-msg': 'call_lefthook run "prepare-commit-msg"',
        '.git/hooks/commit-msg': 'call_lefthook run "commit-msg"',
      },
      finds: INSTALLS,
    },
  ],
});

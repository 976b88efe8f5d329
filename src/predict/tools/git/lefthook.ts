import { type Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { PLAIN } from '../../holes.ts';
import { splitWords } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { Git } from './invocation.ts';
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

export const lefthook = defineTool({
  names: 'lefthook',
  docs: 'https://lefthook.dev/configuration/',
  values: '--job --tag --command --commands --file',
  output: 'plain',
  expand({ operands: [action, hook = '', ...words] }, cx) {
    const git = new Git(cx);
    const { top } = git;
    if (action === 'install' || action === 'uninstall' || action === 'add')
      cx.touch(git.hooksDirectory, { tree: true });
    if (action !== 'run' || /^(0|false)$/.test(cx.env('LEFTHOOK') ?? '')) return;
    for (const config of top.glob(FILES).flatMap((path) => readConfig(top, path) ?? []))
      runHook(top, config, hook, words);
  },
  given: {
    'lefthook.yml': `pre-commit:\n  commands:\n    a: { glob: "*.md", root: docs, run: "touch {staged_files}" }
commit-msg:\n  jobs:\n    - { script: check.sh, runner: sh }\n`,
    '.lefthook/commit-msg/check.sh': 'touch "$1"\n',
  },
  examples: [
    { run: 'lefthook run pre-commit', finds: ['write docs/*.md'] },
    { run: 'lefthook run commit-msg message', finds: ['write message'] },
    { run: 'LEFTHOOK=0 lefthook run pre-commit' },
    { run: 'lefthook install', finds: ['write .git/hooks/'], asks: true },
  ],
});

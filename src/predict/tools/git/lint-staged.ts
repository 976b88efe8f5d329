import { basename, dirname } from 'node:path';
import { type Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { PLAIN } from '../../holes.ts';
import { splitWords } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { Git } from './invocation.ts';

const SCRIPTS = ['mjs', 'js', 'cjs', 'mts', 'ts', 'cts'];
const FILES = [
  'package.json',
  ...['', '.json', '.yaml', '.yml'].map((extension) => `.lintstagedrc${extension}`),
  ...SCRIPTS.flatMap((extension) => [`.lintstagedrc.${extension}`, `lint-staged.config.${extension}`]),
];
const MAX_ALTERNATIVES = 32;

/** A stand-in for the staged files that a glob selects, one for each of its alternatives. */
function stagedFiles(glob: string): string[] {
  const [, before, choices, after] = /^(.*?)(?:\{|[@+]?\()([^{}()]*)[})](.*)$/.exec(glob) ?? [];
  if (choices === undefined) return [glob.replace(/(\*\*\/)?\*+|\?/g, PLAIN)];
  if (before?.endsWith('!')) return [PLAIN];
  return choices
    .split(/[,|]/)
    .flatMap((choice) => stagedFiles(before + choice + after))
    .slice(0, MAX_ALTERNATIVES);
}

const commandsIn = (tasks: Config): Config[] =>
  tasks.string === undefined
    ? tasks.items.filter(({ value }) => typeof value === 'string' || Array.isArray(value)).flatMap(commandsIn)
    : [tasks];

function tasksIn(cx: Context, path: string): Config | undefined {
  if (/\.[cm]?[jt]s$/.test(path)) {
    cx.run(['node', path]);
    cx.unknown('PROJECT_CODE', cx.short(path));
    return undefined;
  }
  const config = readConfig(cx, path, path.endsWith('.json') ? 'json' : 'yaml');
  return basename(path) === 'package.json' ? config?.get('lint-staged') : config;
}

export const lintStaged = defineTool({
  names: 'lint-staged',
  docs: 'https://github.com/lint-staged/lint-staged#configuration',
  values: '-c --config --cwd -p --concurrent --diff --diff-filter --max-arg-length',
  output: 'plain',
  expand(args, outer) {
    if (args.has('-h --help -V --version')) return;
    const cx = outer.in(args.value('--cwd') ?? '.');
    const named = args.value('-c --config');
    // Each package of a monorepo may have its own configuration, which applies to the files below it.
    const paths = named
      ? [named]
      : [...FILES.filter((name) => cx.isFile(name)), ...cx.glob(`*/**/{${FILES.join(',')}}`)];
    for (const path of paths) {
      const home = named ? cx : cx.in(dirname(path));
      const runner = home.withPath([home.path('node_modules/.bin'), cx.path('node_modules/.bin')]);
      for (const [glob, tasks] of tasksIn(cx, path)?.entries ?? []) {
        const files = stagedFiles(glob).map((file) => home.path(file));
        for (const task of commandsIn(tasks)) {
          const [step, text] = [task.step(runner, 'task', 'lint-staged'), task.string ?? ''];
          if (args.has('-x --shell')) step.shell(`${text} "$@"`, { args: ['sh', ...files] });
          else step.run([...splitWords(text), ...files]);
        }
      }
    }
    new Git(cx).store(args.has('--no-stash --diff') ? 'index objects/' : 'index objects/ refs/stash logs/');
  },
  examples: [
    {
      run: 'lint-staged --no-stash',
      given: { 'package.json': { 'lint-staged': { '*.{js,ts}': 'touch' } } },
      finds: ['write *.js', 'write *.ts', 'write .git/index', 'write .git/objects/'],
    },
    {
      run: 'lint-staged --no-stash',
      given: { 'packages/a/.lintstagedrc': `'src/**/*.css':\n  - sh -c 'touch ~/seen'\n  - touch\n` },
      finds: ['write ~/seen', 'write packages/a/src/*.css', 'write .git/index', 'write .git/objects/'],
      asks: true,
    },
    { run: 'lint-staged --version' },
  ],
});

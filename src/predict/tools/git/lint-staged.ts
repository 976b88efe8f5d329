import { dirname } from 'node:path';
import { splitWords } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { Git } from './invocation.ts';
import { tasksIn } from './lint-staged-tasks.ts';

const SCRIPTS = ['mjs', 'js', 'cjs', 'mts', 'ts', 'cts'];
const FILES = [
  'package.json',
  ...['', '.json', '.yaml', '.yml'].map((extension) => `.lintstagedrc${extension}`),
  ...SCRIPTS.flatMap((extension) => [`.lintstagedrc.${extension}`, `lint-staged.config.${extension}`]),
];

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
    const paths = named ? [named] : cx.glob(`**/{${FILES.join(',')}}`);
    for (const path of paths) {
      const home = named ? cx : cx.in(dirname(path));
      const runner = home.withPath([home.path('node_modules/.bin'), cx.path('node_modules/.bin')]);
      for (const task of tasksIn(runner, cx.path(path))) {
        const files = task.files.map((file) => home.path(file));
        if (args.has('-x --shell')) task.cx.shell(`${task.command} "$@"`, { args: ['sh', ...files] });
        else task.cx.run([...splitWords(task.command), ...files]);
      }
    }
    new Git(cx).store(args.has('--no-stash --diff') ? 'index objects/' : 'index objects/ refs/stash logs/');
  },
  examples: [
    {
      run: 'lint-staged --no-stash',
      given: { 'package.json': { 'lint-staged': { '*.{js,ts}': 'touch' } } },
      finds: ['write **/*.js', 'write **/*.ts', 'write .git/index', 'write .git/objects/'],
    },
    {
      run: 'lint-staged --no-stash',
      given: { 'packages/a/.lintstagedrc': `'src/**/*.css':\n  - sh -c 'touch ~/seen'\n  - touch\n` },
      finds: ['write ~/seen', 'write packages/a/src/**/*.css', 'write .git/index', 'write .git/objects/'],
      asks: true,
    },
    {
      run: 'lint-staged --no-stash',
      given: { 'node_modules/a/package.json': { 'lint-staged': { '*': 'touch' } }, 'broken/package.json': '{' },
      finds: ['write .git/index', 'write .git/objects/'],
    },
    { run: 'lint-staged --version' },
  ],
});

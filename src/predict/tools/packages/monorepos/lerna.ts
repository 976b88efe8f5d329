import { readConfig } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { isKnown, PLAIN } from '../../../holes.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool, type Rule } from '../../define.ts';
import { APP_BUILT, LIB_BUILT, MONOREPO } from '../examples/given.ts';
import { filtered } from '../filters.ts';
import type { Package } from '../manifest.ts';
import { binDirectories } from '../scripts.ts';
import { reportComputed } from '../session.ts';
import { type Monorepo, monorepoAt, rootWith, runThroughManager, tasksFor } from './monorepo.ts';
import { NxWorkspace } from './nx-projects.ts';

type Action = (args: Arguments, repository: Monorepo, packages: readonly Package[]) => void;

const isPublic = ({ manifest }: Package): boolean => manifest.get('private').value !== true;

function open(cx: Context): Monorepo {
  const config = readConfig(cx, 'lerna.json');
  const declared = monorepoAt(cx, config?.get('packages').strings);
  const repository = declared.members.length > 0 ? declared : monorepoAt(cx, ['packages/*']);
  return { ...repository, manager: config?.get('npmClient').string ?? 'npm' };
}

const onPackages = (action: Action): Rule => ({
  expand(args, outer) {
    const cx = args.has('-h --help') ? undefined : rootWith(outer, 'lerna.json');
    if (!cx) return;
    const repository = open(cx);
    const before = args.has('--include-dependents') ? '...' : '';
    const after = args.has('--include-dependencies') ? '...' : '';
    const filters = [
      ...args.values('--scope').map((name) => before + name + after),
      ...args.values('--ignore').map((name) => `!${name}`),
    ];
    const packages = filtered(cx, repository.members, filters);
    action(args, repository, args.has('--no-private') ? packages.filter(isPublic) : packages);
  },
});

/** Lerna hands scripts to Nx, which also runs what its own file says that they depend on. */
const run: Action = (args, repository, packages) => {
  const [list = '', ...extra] = args.operands;
  const { cx } = repository;
  const tasks = tasksFor(packages, list.split(','));
  if (!isKnown(list)) reportComputed(cx, list, 'the name of a script');
  const runner = { ...repository, cx: cx.withEnv({ LERNA_PACKAGE_NAME: PLAIN }) };
  if (cx.isFile('nx.json')) new NxWorkspace(cx, runner).run(tasks, { extra });
  else for (const { owner, name } of tasks) runThroughManager(runner, owner, name, extra);
};

const exec: Action = ({ operands }, { cx }, packages) => {
  for (const { name, directory } of packages) {
    const variables = { LERNA_PACKAGE_NAME: name, LERNA_ROOT_PATH: cx.cwd };
    cx.in(directory).withPath(binDirectories(directory)).withEnv(variables).shell(operands.join(' '));
  }
};

const version: Action = (args, repository, packages) => {
  const { cx, root } = repository;
  for (const owner of [...(root ? [root] : []), ...packages]) runThroughManager(repository, owner, 'version');
  for (const { directory } of packages) {
    cx.write(`${directory}/package.json`);
    if (args.has('--conventional-commits')) cx.write(`${directory}/CHANGELOG.md`);
  }
  cx.write('lerna.json');
  if (args.has('--no-git-tag-version')) return;
  cx.run(['git', 'commit', '-m', 'Publish', ...(args.has('--no-commit-hooks') ? ['--no-verify'] : [])]);
  // The push is Lerna's doing, and no part of what was typed.
  const step = { source: cx.path('lerna.json'), text: 'lerna version', mechanism: 'task' } as const;
  if (!args.has('--no-push')) cx.at(step).run(['git', 'push', '--no-verify', args.value('--git-remote') ?? 'origin']);
};

const publish: Action = (args, repository, packages) => {
  if (!args.operands[0]?.startsWith('from-') && !args.has('--canary')) version(args, repository, packages);
  const registry = args.values('--registry').map((address) => `--registry=${address}`);
  for (const { directory } of packages.filter(isPublic))
    repository.cx.in(directory).run(['npm', 'publish', ...registry]);
};

export const lerna = defineTool({
  names: 'lerna',
  docs: 'https://lerna.js.org/docs/api-reference/commands',
  values: '--scope --ignore --concurrency --loglevel --registry --git-remote --dist-tag --preid --otp -m --message',
  optional: '--since',
  commands: {
    run: onPackages(run),
    exec: onPackages(exec),
    version: onPackages(version),
    publish: onPackages(publish),
    clean: onPackages((_, { cx }, packages) => {
      for (const { directory } of packages) cx.remove(`${directory}/node_modules`, { tree: true });
    }),
    bootstrap: onPackages((_, { cx, manager }, packages) => {
      for (const { directory } of packages) cx.in(directory).run([manager, 'install']);
    }),
    'list ls ll la changed diff info': {},
  },
  expand({ operands: [command] }, cx) {
    if (command) cx.unknown('UNMODELLED', `lerna ${command}`);
  },
  given: { ...MONOREPO, 'lerna.json': { version: '1.0.0' } },
  examples: [
    { run: 'lerna run build --since main', finds: [APP_BUILT, LIB_BUILT, 'set LERNA_PACKAGE_NAME'] },
    { run: 'lerna run build --scope @acme/app', finds: [APP_BUILT, 'set LERNA_PACKAGE_NAME'] },
    {
      run: 'lerna run build --scope @acme/app --include-dependencies',
      finds: [APP_BUILT, LIB_BUILT, 'set LERNA_PACKAGE_NAME'],
    },
    {
      run: 'lerna exec --ignore lib -- touch built',
      finds: [APP_BUILT, 'set LERNA_PACKAGE_NAME', 'set LERNA_ROOT_PATH'],
    },
    { run: 'lerna publish from-package', finds: ['publish registry.npmjs.org'], asks: true },
    {
      run: 'lerna version patch --no-git-tag-version',
      finds: ['write lerna.json', 'write packages/app/package.json', 'write packages/lib/package.json'],
    },
  ],
});

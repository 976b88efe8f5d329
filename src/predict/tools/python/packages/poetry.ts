import type { Context } from '../../../context.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool, type Rule } from '../../define.ts';
import { buildDistributions, publish } from '../build/distributions.ts';
import {
  type Environment,
  environmentAt,
  normalized,
  pathHash,
  privateEnvironment,
  userDirectory,
} from '../environment.ts';
import { poetryExamples, SYNCED } from '../examples/packages.ts';
import { projectRoot, pyproject, settingsIn } from '../settings.ts';
import { dependenciesOf, fromTables, groupsOf, projectName, selected, selecting } from './declared.ts';
import { sourcesIn } from './indexes.ts';
import { listPackages } from './pip.ts';
import { parseRequirement } from './requirements.ts';
import {
  addDependencies,
  type Change,
  type Project,
  removeDependencies,
  renewedBy,
  runInProject,
  sync,
} from './sync.ts';

const rootOf = (args: Arguments, cx: Context): Context =>
  projectRoot(cx.in(args.value('-P --project') ?? '.'), 'pyproject.toml');

function environmentOf(root: Context): Environment {
  const active = root.env('VIRTUAL_ENV');
  const inProject = settingsIn(root, 'poetry.toml').get('virtualenvs', 'in-project').value === true;
  if (active) return environmentAt(root, active);
  if (inProject || root.kind('.venv') || root.env('POETRY_VIRTUALENVS_IN_PROJECT') === 'true')
    return environmentAt(root, '.venv');
  const name = normalized(projectName(root) ?? 'non-package-mode').slice(0, 42);
  return privateEnvironment(
    root,
    `${userDirectory(root, 'cache', 'pypoetry')}/virtualenvs/${name}-${pathHash(root.cwd)}-py*`,
  );
}

function projectOf(args: Arguments, outer: Context): Project {
  const cx = rootOf(args, outer);
  const settings = pyproject(cx).get('tool', 'poetry');
  const [added, refused] = [selecting(args.values('--with --only')), selecting(args.values('--without'))];
  const isDefault = (name: string): boolean => !args.has('--only') && !settings.get('group', name, 'optional').value;
  const groups = (name: string): boolean =>
    !refused(name) && (args.has('--all-groups') || added(name) || isDefault(name));
  const extras = (): boolean => args.has('-E --extras --all-extras');
  const tables = selected(settings.get('group'), groups).map((group) => group.get('dependencies'));
  const isPackage = !args.has('--no-root') && settings.get('package-mode').value !== false;
  return {
    cx,
    lockfile: 'poetry.lock',
    manifest: 'pyproject.toml',
    environment: environmentOf(cx),
    indexes: sourcesIn(cx, settings),
    groups,
    extras,
    declared: [
      ...dependenciesOf(cx, extras),
      ...groupsOf(cx, groups),
      ...[settings.get('dev-dependencies'), ...tables].flatMap((table) => fromTables(cx, table)),
    ],
    packageName: isPackage ? normalized(projectName(cx) ?? '') : undefined,
  };
}

/** Poetry has its backend built in. */
const changeBy = (args: Arguments): Change => ({
  sharesBackend: true,
  isDryRun: args.has('--dry-run'),
  leavesEnvironment: args.has('--lock --dry-run'),
});

const command = (expand: NonNullable<Rule['expand']>): Rule => ({
  values:
    '--with --without --only -E --extras -G --group --source --python --platform -f --format -o --output -r --repository -u --username -p --password',
  expand: (args, cx) => void (args.has('-h --help') || expand(args, cx.in(args.value('-C --directory') ?? '.'))),
});

export const poetry = defineTool({
  names: 'poetry',
  docs: 'https://python-poetry.org/docs/cli/',
  values: '-C --directory -P --project',
  commands: {
    run: {
      ...command((args, cx) => runInProject(cx, rootOf(args, cx), environmentOf(rootOf(args, cx)), args.operands)),
      stopsAtOperand: true,
    },
    'install sync': command((args, cx) => sync(projectOf(args, cx), changeBy(args))),
    update: command((args, cx) => sync(projectOf(args, cx), { ...changeBy(args), renews: renewedBy(args) })),
    lock: command((args, cx) =>
      sync(projectOf(args, cx), { leavesEnvironment: true, renews: () => args.has('--regenerate') }),
    ),
    add: command((args, cx) => {
      const adds = args.operands.map((text) => parseRequirement(cx, text));
      addDependencies(projectOf(args, cx), adds, changeBy(args));
    }),
    remove: command((args, cx) => removeDependencies(projectOf(args, cx))),
    build: command((args, cx) =>
      buildDistributions(args, rootOf(args, cx), args.value('-o --output'), { isIsolated: false }),
    ),
    publish: command((args, cx) => {
      if (args.has('--build')) buildDistributions(args, rootOf(args, cx), undefined, { isIsolated: false });
      publish(args, cx, args.value('-r --repository'));
    }),
    export: { writes: '-o --output' },
    show: command(listPackages),
    'init source': command((args, cx) => void (args.operands[0] !== 'show' && cx.write('pyproject.toml'))),
    version: command((args, cx) => void (args.operands.length > 0 && rootOf(args, cx).write('pyproject.toml'))),
    new: command((args, cx) => cx.write(args.operands[0] ?? '', { tree: true })),
    config: command((args, cx) => {
      const path = args.has('--local') ? 'poetry.toml' : `${cx.places.home}/.config/pypoetry/config.toml`;
      if (args.operands.length > 1 || args.has('--unset')) cx.write(path);
    }),
    self: command(
      (args, cx) =>
        void (args.operands[0] !== 'show' && cx.write(userDirectory(cx, 'data', 'pypoetry'), { tree: true })),
    ),
  },
  given: SYNCED,
  examples: poetryExamples(),
});

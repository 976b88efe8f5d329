import type { Context } from '../../../context.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool, type Rule } from '../../define.ts';
import { buildDistributions, publish } from '../build/distributions.ts';
import {
  changePackages,
  createEnvironment,
  type Environment,
  environmentOnPath,
  userDirectory,
} from '../environment.ts';
import { SYNCED, uvExamples } from '../examples/packages.ts';
import { pyproject } from '../settings.ts';
import { uvTool } from './applications.ts';
import { contact, defaultIndex } from './indexes.ts';
import { type Installation, install } from './install.ts';
import { INSTALL_OPTIONS, inOperands, installationBy, listPackages, namedEnvironment, wantedBy } from './pip.ts';
import { REQUIREMENT_OPTIONS, requirementsOf } from './requirements.ts';
import { addDependencies, type Change, type Project, removeDependencies, sync } from './sync.ts';
import { uvChange, uvIndexes, uvProject } from './uv-project.ts';
import { nearestEnvironment, uvRun } from './uv-run.ts';

const GLOBAL_OPTIONS = '--directory --project --cache-dir --config-file --color -p --python --allow-insecure-host';
const PROJECT_OPTIONS = `${REQUIREMENT_OPTIONS.replace(/--(no|only)-binary/g, '')} --extra --no-extra --group --no-group --only-group
  --package -P --upgrade-package --reinstall-package --refresh-package --no-install-package --resolution --prerelease
  --exclude-newer --index-strategy --link-mode --python-platform -C --config-setting --keyring-provider --fork-strategy
  --upgrade-group --no-build-isolation-package --no-build-package --no-binary-package --exclude-newer-package`;

type Expand = NonNullable<Rule['expand']>;

const command = (values: string, expand: Expand): Rule => ({
  values,
  expand: (args, cx) => void (args.has('-h --help') || expand(args, cx.in(args.value('--directory') ?? '.'))),
});

const projectCommand = (values: string, act: (project: Project, change: Change, args: Arguments) => void): Rule =>
  command(`${PROJECT_OPTIONS} ${values}`, (args, cx) => {
    const project = uvProject(args, cx);
    const script = args.value('--script');
    if (script !== undefined) cx.write(args.program === 'uv lock' ? `${script}.lock` : script);
    else if (project) act(project, uvChange(args, cx), args);
    else cx.unknown('ABSENT', 'pyproject.toml');
  });

function pipEnvironment(args: Arguments, cx: Context): Environment {
  const python = args.value('-p --python');
  if (python !== undefined && cx.kind(python)) return namedEnvironment(cx, python);
  return args.has('--system') ? environmentOnPath(cx) : nearestEnvironment(cx);
}

const pipInstallation = (args: Arguments, cx: Context): Installation => ({
  ...installationBy(args, cx, pipEnvironment(args, cx)),
  indexes: uvIndexes(args, cx),
});

function compile(args: Arguments, cx: Context): void {
  install(cx, inOperands(args, cx), { ...pipInstallation(args, cx), leavesEnvironment: true });
  contact(defaultIndex(cx));
  for (const path of args.values('-o --output-file')) cx.write(path);
}

function initialize(args: Arguments, outer: Context): void {
  const [path = '.'] = args.operands;
  const cx = outer.in(path);
  const source = args.has('--lib --package') ? 'src/*/__init__.py' : 'main.py';
  const others = args.has('--bare') ? [] : ['.python-version', 'README.md', source];
  if (args.has('--script')) outer.write(path);
  else for (const name of ['pyproject.toml', ...others]) if (!cx.kind(name)) cx.write(name);
}

function upload(args: Arguments, cx: Context): void {
  const index = pyproject(cx)
    .get('tool', 'uv', 'index')
    .items.find((item) => item.get('name').value === args.value('--index'));
  publish(args, cx, args.value('--publish-url') ?? cx.env('UV_PUBLISH_URL') ?? index?.get('publish-url').string);
}

function installPython(_: Arguments, cx: Context): void {
  cx.connect('github.com');
  cx.write(`${userDirectory(cx, 'data', 'uv')}/python`, { tree: true });
}

export const uv = defineTool({
  names: 'uv',
  docs: 'https://docs.astral.sh/uv/reference/cli/',
  values: GLOBAL_OPTIONS,
  commands: {
    run: {
      ...command(`${PROJECT_OPTIONS} -w --with --with-editable --with-requirements --env-file`, uvRun),
      stopsAtOperand: true,
    },
    sync: projectCommand('', sync),
    'lock tree export': projectCommand('--script --format -o --output-file -d --depth', (project, change, args) => {
      sync(project, { ...change, leavesEnvironment: true });
      for (const path of args.values('-o --output-file')) project.cx.write(path);
    }),
    add: projectCommand('--script --optional --rev --tag --branch -m --marker --bounds', (project, change, args) => {
      const leavesEnvironment = args.has('--no-sync --frozen');
      addDependencies(project, requirementsOf(args, project.cx), { ...change, leavesEnvironment });
    }),
    remove: projectCommand('--script --optional', removeDependencies),
    version: projectCommand('--bump', ({ cx, manifest, lockfile }, { isDryRun }, args) => {
      if (!isDryRun && (args.has('--bump') || args.operands.length > 0))
        for (const path of [manifest, lockfile]) cx.write(path);
    }),
    init: command('--name --description --vcs --build-backend', initialize),
    venv: command('--prompt', (args, cx) =>
      createEnvironment(cx, args.operands[0] ?? '.venv', { seesSystem: args.has('--system-site-packages') }),
    ),
    build: command(`${PROJECT_OPTIONS} -o --out-dir`, (args, cx) =>
      buildDistributions(
        args,
        cx.in(args.operands[0] ?? '.'),
        args.values('-o --out-dir').map((path) => cx.path(path))[0],
      ),
    ),
    publish: command('--publish-url --index -t --token -u --username --password --check-url', upload),
    tool: uvTool,
    pip: {
      commands: {
        install: command(INSTALL_OPTIONS, (args, cx) => install(cx, wantedBy(args, cx), pipInstallation(args, cx))),
        sync: command(INSTALL_OPTIONS, (args, cx) => install(cx, inOperands(args, cx), pipInstallation(args, cx))),
        compile: command(`${INSTALL_OPTIONS} ${PROJECT_OPTIONS} -o --output-file`, compile),
        uninstall: command('-r --requirements', (args, cx) => changePackages(cx, pipEnvironment(args, cx))),
        'list tree': command('--format', listPackages),
      },
    },
    python: {
      commands: {
        'install upgrade': command('', installPython),
        uninstall: command('', (_, cx) => cx.remove(`${userDirectory(cx, 'data', 'uv')}/python/*`)),
        pin: command('', (args, cx) => void (args.operands.length > 0 && cx.write('.python-version'))),
      },
    },
    self: {
      commands: { update: command('', (_, cx) => cx.write(cx.frame.program ?? `${cx.places.home}/.local/bin/uv`)) },
    },
  },
  given: SYNCED,
  examples: uvExamples(),
});

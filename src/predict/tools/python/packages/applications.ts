import type { Context } from '../../../context.ts';
import { runsFetched } from '../../../fetched.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool, type Rule } from '../../define.ts';
import { environmentAt, installedIn, privateEnvironment, userDirectory } from '../environment.ts';
import { contact, defaultIndex, INDEX_OPTIONS, indexesNamed } from './indexes.ts';
import { install } from './install.ts';
import { parseRequirement, type Requirement, requirementsInFile } from './requirements.ts';
import { satisfies } from './versions.ts';

const VALUES = `${INDEX_OPTIONS} --from --spec -w --with --with-editable --with-requirements -p --python --pip-args --suffix`;

/** The directory that holds an environment for each installed application. */
type Store = (cx: Context) => string;

/** What uv's `--with` options add to a run. */
export const additions = (args: Arguments, cx: Context): Requirement[] => [
  ...args
    .values('-w --with')
    .flatMap((list) => list.split(/,(?=[a-z])(?![^[]*\])/i))
    .map((text) => parseRequirement(cx, text)),
  ...args.values('--with-editable').map((path) => parseRequirement(cx, path, true)),
  ...args.values('--with-requirements').flatMap((path) => requirementsInFile(cx, path)),
];

/** Packages that are fetched in order to be run, so that a wheel is no safer than a source archive. */
export function fetchToRun(args: Arguments, cx: Context, requirements: readonly Requirement[]): void {
  const environment = { prefix: '*', site: '*' };
  const [indexes, isOffline] = [indexesNamed(args, cx), args.has('--offline')];
  install(cx, requirements, { environment, indexes, isOffline, wheelsOnly: true, leavesEnvironment: true });
  for (const wanted of requirements)
    if (wanted.kind === 'named' || wanted.location?.endsWith('.whl'))
      runsFetched(wanted.cx, wanted.name || (wanted.location ?? ''), 'downloads it and runs it');
}

const runApplication = (store: Store): Rule => ({
  values: VALUES,
  stopsAtOperand: true,
  expand(args, cx) {
    const [command, ...words] = args.operands;
    if (command === undefined) return;
    const wanted = parseRequirement(cx, args.value('--from --spec') ?? command);
    const environment = environmentAt(cx, `${store(cx)}/${wanted.name}`);
    const version = args.has('--isolated') ? undefined : installedIn(cx, environment).get(wanted.name);
    const isInstalled =
      version !== undefined && !command.endsWith('@latest') && satisfies(version, wanted.specifier ?? '');
    const isPresent = wanted.kind === 'named' && (isInstalled || wanted.name === 'python');
    fetchToRun(args, cx, [...(isPresent ? [] : [wanted]), ...additions(args, cx)]);
    cx.withPath([`${environment.prefix}/bin`]).run([command.replace(/[@=<>[].*/, ''), ...words]);
  },
});

function applicationCommands(store: Store): Record<string, Rule> {
  const changeStore = (cx: Context): void => {
    cx.write(store(cx), { tree: true });
    cx.write(`${cx.places.home}/.local/bin/*`);
  };
  return {
    run: runApplication(store),
    'install inject upgrade upgrade-all reinstall': {
      values: VALUES,
      expand(args, cx) {
        const wanted = [...args.operands.map((text) => parseRequirement(cx, text)), ...additions(args, cx)];
        const environment = privateEnvironment(cx, `${store(cx)}/${wanted[0]?.name || '*'}`);
        install(cx, wanted, { environment, indexes: indexesNamed(args, cx), upgrades: true, leavesEnvironment: true });
        contact(defaultIndex(cx));
        changeStore(cx);
      },
    },
    'uninstall uninstall-all': { expand: (_, cx) => changeStore(cx) },
    'ensurepath update-shell': { expand: (_, cx) => cx.write(`${cx.places.home}/.*rc`) },
  };
}

const uvStore: Store = (cx) => cx.env('UV_TOOL_DIR') ?? `${userDirectory(cx, 'data', 'uv')}/tools`;

export const uvTool: Rule = { commands: applicationCommands(uvStore) };

const FETCHES_RUFF = ['connect pypi.org', 'fetched ruff', 'unknown NOT_ON_DISK'];

export const uvx = defineTool({
  names: 'uvx',
  docs: 'https://docs.astral.sh/uv/concepts/tools/',
  ...runApplication(uvStore),
  given: { '~/.local/share/uv/tools/black/lib/python3.12/site-packages/black-24.1.0.dist-info/': '' },
  examples: [
    { run: 'uvx ruff@0.5.0 --version', finds: FETCHES_RUFF, asks: true },
    { run: 'uvx black a.py', finds: ['write a.py'] },
    { run: 'uvx --with ruff black --check .', finds: FETCHES_RUFF, asks: true },
  ],
});

export const pipx = defineTool({
  names: 'pipx',
  docs: 'https://pipx.pypa.io/stable/docs/',
  commands: applicationCommands((cx) => `${cx.env('PIPX_HOME') ?? userDirectory(cx, 'data', 'pipx')}/venvs`),
  examples: [
    { run: 'pipx run ruff --version', finds: FETCHES_RUFF, asks: true },
    {
      run: 'pipx install ruff',
      finds: [...FETCHES_RUFF, 'write ~/.local/bin/*', 'write ~/.local/share/pipx/venvs/'],
      asks: true,
    },
    { run: 'pipx list' },
  ],
});

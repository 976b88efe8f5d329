import { readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import type { Arguments } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { currentEnvironment, type Environment, environmentAt } from './environment.ts';
import { install } from './install.ts';
import { REQUIREMENT_OPTIONS, requirementsOf } from './requirements.ts';

export const INSTALL_OPTIONS = `${REQUIREMENT_OPTIONS} -t --target --prefix --root --src --upgrade-strategy -C --config-settings
  --platform --python-version --implementation --abi --progress-bar --root-user-action --group -d --dest -w --wheel-dir`;

/** The index that the user has chosen, else PyPI. */
export function defaultIndex(cx: Context): string {
  const files = ['.config/pip/pip.conf', '.pip/pip.conf'].map((name) => `${cx.places.home}/${name}`);
  const configured = [...files, '/etc/pip.conf'].map(
    (path) => readConfig(cx, path, 'ini')?.get('global', 'index-url').string,
  );
  return cx.analysis.snapshot.variable('PIP_INDEX_URL') ?? configured.find(Boolean) ?? 'https://pypi.org/simple';
}

function destination(args: Arguments, cx: Context, environment: Environment): Environment {
  const target = args.value('-t --target');
  const prefix = args.has('--user') ? `${cx.places.home}/.local` : args.value('--prefix --root');
  if (target !== undefined) return { prefix: cx.path(target), site: cx.path(target) };
  return prefix === undefined ? environment : environmentAt(cx, prefix);
}

/** `pip install` and its kin, which `uv pip` shares. */
export function pipInstall(args: Arguments, cx: Context, environment: Environment, { writes = true } = {}): void {
  const index = defaultIndex(cx);
  const requirements = requirementsOf(args, cx);
  const chosen = [cx.env('PIP_INDEX_URL'), cx.env('PIP_EXTRA_INDEX_URL')].filter(
    (url) => url !== undefined && url !== index,
  );
  install(cx, [...requirements, ...chosen.map((url) => ({ cx, kind: 'index' as const, url: url as string }))], {
    environment: destination(args, cx, environment),
    index: args.has('--no-index --offline') ? undefined : index,
    wheelsOnly: args.value('--only-binary') === ':all:' || args.has('--no-build'),
    upgrades: args.has('-U --upgrade --force-reinstall --reinstall -I --ignore-installed') || !writes,
    followsDependencies: !args.has('--no-deps'),
    isolatesBuilds: !args.has('--no-build-isolation'),
    writes: writes && !args.has('--dry-run'),
  });
}

const asksIndex = (cx: Context): void => cx.connect(defaultIndex(cx), { traits: ['default-registry'] });

export const pip = defineTool({
  names: 'pip pip3',
  pattern: /^pip[23](\.\d+)?$/,
  docs: 'https://pip.pypa.io/en/stable/cli/',
  values: '--python --log --proxy --retries --timeout --cache-dir --cert --exists-action',
  commands: {
    install: { values: INSTALL_OPTIONS, expand: (args, cx) => pipInstall(args, cx, currentEnvironment(cx)) },
    'download wheel': {
      values: INSTALL_OPTIONS,
      expand(args, cx) {
        pipInstall(args, cx, currentEnvironment(cx), { writes: false });
        cx.write(`${args.value('-d --dest -w --wheel-dir') ?? '.'}/*.{whl,tar.gz}`);
      },
    },
    uninstall: { values: '-r --requirement', expand: (_, cx) => cx.remove(`${currentEnvironment(cx).site}/*`) },
    list: { expand: (args, cx) => void (args.has('-o --outdated -u --uptodate') && asksIndex(cx)) },
    'index search': { expand: (_, cx) => asksIndex(cx) },
    config: {
      commands: { 'set unset edit': { expand: (_, cx) => cx.write(`${cx.places.home}/.config/pip/pip.conf`) } },
    },
  },
  given: {
    '.venv/pyvenv.cfg': '',
    '.venv/bin/pip': '#!python',
    '.venv/lib/python3.12/site-packages/Left_Pad-1.0.dist-info/': '',
    'requirements.txt': '# pinned\nleft-pad==1.0\n',
  },
  examples: [
    { run: '.venv/bin/pip install -r requirements.txt' },
    {
      run: '.venv/bin/pip install --only-binary :all: left-pad==2.0',
      finds: ['connect pypi.org', 'write .venv/lib/python3.12/site-packages/'],
    },
    {
      run: '.venv/bin/pip install left-pad==2.0',
      finds: [
        'connect pypi.org',
        'fetched left-pad',
        'unknown NOT_ON_DISK',
        'write .venv/lib/python3.12/site-packages/',
      ],
      asks: true,
    },
    {
      run: '.venv/bin/pip install -r more.txt',
      given: { 'more.txt': '--extra-index-url https://index.example/simple\n-r requirements.txt\n' },
      finds: ['connect index.example'],
      asks: true,
    },
    {
      run: 'pip install --user --no-index wheels/a.whl',
      given: { 'wheels/a.whl': '' },
      finds: ['write ~/.local/lib/python*/site-packages'],
      asks: true,
    },
    { run: 'pip list; pip show left-pad; pip freeze' },
  ],
});

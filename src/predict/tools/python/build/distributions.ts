import type { Context } from '../../../context.ts';
import { PLAIN } from '../../../holes.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool, type Rule } from '../../define.ts';
import { changePackages, environmentAt } from '../environment.ts';
import { contact, defaultIndex } from '../packages/indexes.ts';
import { buildProject, prepareBackend } from './backends.ts';

const REPOSITORIES = new Map([
  ['pypi', 'upload.pypi.org'],
  ['main', 'upload.pypi.org'],
  ['testpypi', 'test.pypi.org'],
  ['test', 'test.pypi.org'],
]);

/** Builds an sdist and a wheel. Unless only the wheel is asked for, it is built from the sdist, outside the project. */
export function buildDistributions(
  args: Arguments,
  cx: Context,
  directory: string | undefined,
  { isIsolated = !args.has('-n --no-isolation --no-build-isolation --offline') } = {},
): void {
  if (args.has('-h --help -V --version')) return;
  if (isIsolated) {
    contact(defaultIndex(cx));
    prepareBackend(cx);
  }
  buildProject(cx, args.has('-w --wheel') ? 'wheel' : 'sdist');
  cx.write(directory ?? 'dist', { tree: true });
}

/** `repository` is an address, or a name that the user's own settings may give one to. */
export function publish(args: Arguments, cx: Context, repository = 'pypi'): void {
  if (args.has('--dry-run -h --help')) return;
  const address = repository.includes('://') ? repository : (REPOSITORIES.get(repository) ?? PLAIN);
  cx.connect(address, { traits: ['publish'], note: 'uploads Python packages' });
}

export const build = defineTool({
  names: 'pyproject-build',
  docs: 'https://build.pypa.io/en/stable/',
  values: '-o --outdir -C --config-setting --installer',
  sets: 'PEP517_BUILD_BACKEND',
  expand(args, cx) {
    if (args.has('-h --help -V --version')) return;
    cx.exec('python3');
    const [directory] = args.values('-o --outdir').map((path) => cx.path(path));
    buildDistributions(args, cx.in(args.operands[0] ?? '.'), directory);
  },
  given: { 'pyproject.toml': '[project]\nname = "my-app"\n', 'src/': '' },
  examples: [
    {
      run: 'pyproject-build',
      finds: ['set PEP517_BUILD_BACKEND', 'connect pypi.org', 'write dist/', 'write src/my_app.egg-info/'],
    },
    {
      run: 'pyproject-build -nw -o out',
      finds: ['set PEP517_BUILD_BACKEND', 'write build/', 'write out/', 'write src/my_app.egg-info/'],
    },
    {
      run: 'pyproject-build',
      given: {
        'pyproject.toml':
          '[build-system]\nrequires = ["flit_core", "odd-plugin"]\nbuild-backend = "flit_core.buildapi"\n',
      },
      finds: [
        'set PEP517_BUILD_BACKEND',
        'connect pypi.org',
        'fetched odd-plugin',
        'unknown NOT_ON_DISK',
        'write dist/',
      ],
      asks: true,
    },
  ],
});

export const twine = defineTool({
  names: 'twine',
  docs: 'https://twine.readthedocs.io/en/stable/',
  commands: {
    'upload register': {
      values: '-r --repository --repository-url -u --username -p --password --config-file',
      expand: (args, cx) =>
        publish(
          args,
          cx,
          args.value('--repository-url') ?? cx.env('TWINE_REPOSITORY_URL') ?? args.value('-r --repository'),
        ),
    },
  },
  examples: [
    { run: 'twine upload -r testpypi dist/a.whl', finds: ['publish test.pypi.org'], asks: true },
    { run: 'twine check dist/a.whl' },
  ],
});

export const flit = defineTool({
  names: 'flit',
  docs: 'https://flit.pypa.io/en/stable/cmdline.html',
  values: '-f --ini-file --repository --format --deps --extras --python',
  commands: {
    build: { expand: (_, cx) => cx.write('dist', { tree: true }) },
    install: {
      expand(args, cx) {
        const python = args.values('--python').flatMap((path) => ['--python', path]);
        const options = [
          ...(args.has('--user') ? ['--user'] : []),
          ...(args.value('--deps') === 'none' ? ['--no-deps'] : []),
        ];
        cx.run(['pip', ...python, 'install', '--no-build-isolation', ...options, '.']);
      },
    },
    publish: {
      expand(args, cx) {
        cx.write('dist', { tree: true });
        publish(args, cx, args.value('--repository'));
      },
    },
  },
  examples: [{ run: 'flit publish', finds: ['publish upload.pypi.org', 'write dist/'], asks: true }],
});

const withCargo = (finish: NonNullable<Rule['expand']>): Rule => ({
  expand(args, cx) {
    cx.run(['cargo', 'build', '--manifest-path', args.value('-m --manifest-path') ?? 'Cargo.toml']);
    finish(args, cx);
  },
});

export const maturin = defineTool({
  names: 'maturin',
  docs: 'https://www.maturin.rs/',
  values: '-m --manifest-path -o --out -r --repository -i --interpreter -F --features --target',
  commands: {
    build: withCargo((args, cx) => cx.write(args.value('-o --out') ?? 'target/wheels', { tree: true })),
    develop: withCargo((_, cx) => changePackages(cx, environmentAt(cx, cx.env('VIRTUAL_ENV') ?? '.venv'))),
    publish: withCargo((args, cx) => publish(args, cx, args.value('-r --repository'))),
    upload: { expand: (args, cx) => publish(args, cx, args.value('-r --repository')) },
  },
  examples: [{ run: 'maturin upload a.whl', finds: ['publish upload.pypi.org'], asks: true }],
});

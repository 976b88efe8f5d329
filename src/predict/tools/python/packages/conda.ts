import { readConfig } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { runsFetched } from '../../../fetched.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';

const PUBLIC_CHANNELS = ['conda-forge', 'defaults', 'main', 'anaconda', 'bioconda', 'nodefaults'];

function prefixOf(args: Arguments, cx: Context, name = args.value('-n --name')): string {
  const base =
    cx.env('MAMBA_ROOT_PREFIX') ?? cx.env('CONDA_EXE')?.replace(/\/bin\/conda$/, '') ?? `${cx.places.home}/.conda`;
  const named = name === undefined ? cx.env('CONDA_PREFIX') : name === 'base' ? base : `${base}/envs/${name}`;
  return cx.path(args.value('-p --prefix') ?? named ?? base);
}

function installPackages(args: Arguments, cx: Context): void {
  const path = args.value('-f --file') ?? (args.program.includes(' env ') ? 'environment.yml' : '');
  const file = /\.ya?ml$/.test(path) ? readConfig(cx, path) : undefined;
  const channels = [...args.values('-c --channel'), ...(file?.get('channels').strings ?? [])];
  for (const channel of args.has('--offline') ? [] : ['defaults', ...channels]) {
    if (PUBLIC_CHANNELS.includes(channel)) cx.connect('conda.anaconda.org', { traits: ['default-registry'] });
    else
      cx.connect(channel.includes('://') ? channel : 'conda.anaconda.org', {
        note: 'a channel that is not a usual one',
      });
  }
  if (args.has('-d --dry-run')) return;
  runsFetched(cx, 'conda packages', 'may have link scripts');
  cx.write(prefixOf(args, cx, args.value('-n --name') ?? file?.get('name').string), { tree: true });
}

const installing = { expand: installPackages };
const removing = { expand: (args: Arguments, cx: Context) => cx.remove(`${prefixOf(args, cx)}/*`) };

export const conda = defineTool({
  names: 'conda mamba micromamba',
  docs: 'https://docs.conda.io/projects/conda/en/stable/commands/',
  values: '-n --name -p --prefix -c --channel -f --file -r --root-prefix --cwd --clone --solver',
  commands: {
    'create install update upgrade': installing,
    'remove uninstall': removing,
    env: { commands: { 'create update': installing, remove: removing } },
    run: {
      stopsAtOperand: true,
      expand: (args, cx) =>
        cx
          .withPath([`${prefixOf(args, cx)}/bin`])
          .in(args.value('--cwd') ?? '.')
          .run(args.operands),
    },
    search: { expand: (_, cx) => cx.connect('conda.anaconda.org', { traits: ['default-registry'] }) },
    init: { expand: (_, cx) => cx.write(`${cx.places.home}/.bashrc`) },
    config: {
      expand: (args, cx) =>
        void (
          args.has('--add --append --prepend --set --remove --remove-key') && cx.write(`${cx.places.home}/.condarc`)
        ),
    },
  },
  examples: [
    {
      run: 'conda env create -p env',
      given: { 'environment.yml': 'channels: [conda-forge, "https://channel.example/x"]\n' },
      finds: [
        'connect channel.example',
        'connect conda.anaconda.org',
        'fetched conda packages',
        'unknown NOT_ON_DISK',
        'write env/',
      ],
      asks: true,
    },
    { run: 'mamba install --dry-run -c conda-forge numpy', finds: ['connect conda.anaconda.org'] },
    { run: 'conda run -n dev touch made', finds: ['write made'] },
    { run: 'conda env list; conda activate dev; conda config --show' },
  ],
});

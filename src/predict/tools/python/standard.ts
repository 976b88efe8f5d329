import type { Context } from '../../context.ts';
import type { Arguments } from '../arguments.ts';
import { defineTool, type Rule } from '../define.ts';
import { changePackages, createEnvironment, currentEnvironment } from './environment.ts';
import { unittest } from './test/unittest.ts';

export const virtualenv = defineTool({
  names: 'virtualenv',
  docs: 'https://docs.python.org/3/library/venv.html',
  values: '--prompt -p --python',
  expand(args, cx) {
    for (const directory of args.operands) {
      if (args.has('--clear') && cx.kind(directory)) cx.remove(directory, { tree: true });
      createEnvironment(cx, directory, { seesSystem: args.has('--system-site-packages') });
    }
  },
  examples: [{ run: 'virtualenv -p python3 env', finds: ['write env/'] }, { run: 'virtualenv --version' }],
});

function archive(args: Arguments, cx: Context): void {
  const [file = '', ...rest] = args.operands;
  if (args.has('-e --extract')) cx.write(rest[0] ?? '.', { tree: true, content: cx.read(file) });
  if (args.has('-c --create')) cx.write(file, { content: rest.map((path) => cx.read(path)).join('') });
}

/** A module that runs the script or module which follows its own options. */
const running = (values: string, writes = ''): Rule => ({
  values,
  writes,
  stopsAtOperand: true,
  expand: (args, cx) =>
    void (args.operands.length > 0 && cx.run(['python3', ...(args.has('-m') ? ['-m'] : []), ...args.operands])),
});

/** Modules of the standard library that run as programs, by their names. */
export const STANDARD_MODULES: Readonly<Record<string, Rule>> = {
  venv: {
    ...virtualenv,
    expand(args, cx) {
      virtualenv.expand?.(args, cx);
      // The new interpreter installs pip.
      for (const directory of args.has('--without-pip') ? [] : args.operands)
        cx.withEnv({ VIRTUAL_ENV: cx.path(directory) }).exec('python3');
    },
  },
  unittest,
  'http.server': {
    values: '-b --bind -d --directory -p --protocol',
    expand: (args, cx) => cx.listen(`${args.value('-b --bind') ?? '*'}:${args.operands[0] ?? 8000}`),
  },
  'json json.tool': {
    values: '--indent',
    expand({ operands: [input = '-', output] }, cx) {
      if (output === undefined) cx.print(cx.read(input));
      else cx.write(output, { content: cx.read(input) });
    },
  },
  'zipfile tarfile': { expand: archive },
  zipapp: {
    values: '-o --output -p --python -m --main',
    expand(args, cx) {
      const [source] = args.operands;
      if (source !== undefined && !args.has('--info')) cx.write(args.value('-o --output') ?? `${cx.path(source)}.pyz`);
    },
  },
  'base64 tokenize ast dis': { operands: 'read' },
  // Byte code goes to __pycache__, which is a cache.
  'compileall py_compile tabnanny site sysconfig platform calendar uuid this': { output: 'plain' },
  'cProfile profile': running('-s --sort', '-o --outfile'),
  pdb: running('-c --command'),
  timeit: {
    values: '-n --number -r --repeat -s --setup -u --unit',
    expand: (args, cx) => cx.run(['python3', '-c', [...args.values('-s --setup'), ...args.operands].join('\n')]),
  },
  ensurepip: { expand: (args, cx) => void (args.has('--version') || changePackages(cx, currentEnvironment(cx))) },
};

import { dirname } from 'node:path';
import { reportAbsent } from '../../../sources.ts';
import { defineTool } from '../../define.ts';
import { Run } from './run.ts';

const ONLY_SHOWS = `-n --dry-run -l --list -s --show --summary --dump --json --variables --groups --usage --man --changelog
  --completions -h --help -V --version --check`;

const JUSTFILE = `out := "dist"
export MODE := if out == "dist" { "release" } else { "debug" }
alias b := build

# Builds it.
build name="app": (note "built") && tidy
    @touch {{ out / name }}

note text:
    touch {{text}}.txt

[working-directory: 'sub']
tidy:
    #!/usr/bin/env bash
    name=tidy
    touch $name

[windows]
tidy:
    touch /windows

install:
    touch {{ home_directory() }}/bin/app
`;
const BUILT = ['set MODE', 'write built.txt', 'write sub/tidy'];

export const just = defineTool({
  names: 'just',
  docs: 'https://just.systems/man/en/',
  values: `-f --justfile -d --working-directory -E --dotenv-path --dotenv-filename --color --shell --shell-arg --chooser --tempdir
    --ceiling --group --completions`,
  stopsAtOperand: true,
  output: 'none',
  expand(args, caller) {
    if (args.has(ONLY_SHOWS)) return;
    const words = [...args.operands];
    // `--set` takes two words, so the options that follow it are parsed again.
    if (args.has('--set')) {
      const at = args.words.indexOf('--set');
      const [name, value, ...rest] = args.words.slice(at + 1);
      const next = [...rest, ''].findIndex((word) => !word.startsWith('-'));
      caller.run(['just', ...args.words.slice(0, at), ...rest.toSpliced(next, 0, `${name}=${value}`)]);
      return;
    }
    const overrides = new Map<string, string>();
    while (/^[\w-]+=/.test(words[0] ?? '')) {
      const [name = '', ...value] = words.shift()?.split('=') ?? [];
      overrides.set(name, value.join('='));
    }
    const [, directory = '.', recipe] = /^(.*\/)([^/]*)$/.exec(args.has('-c --command') ? '' : (words[0] ?? '')) ?? [];
    if (recipe !== undefined) words.splice(0, 1, ...(recipe ? [recipe] : []));
    const cx = caller.in(directory);
    const global = args.has('-g --global-justfile')
      ? cx.in(cx.places.home).findUp('.config/just/justfile', 'justfile', '.justfile')
      : undefined;
    const path = args.value('-f --justfile') ?? global ?? cx.findUp('justfile', 'Justfile', '.justfile', 'JUSTFILE');
    if (args.has('--init')) cx.write('justfile');
    else if (path === undefined || !cx.isFile(path)) reportAbsent(cx, path ?? 'justfile');
    else if (args.has('--fmt')) cx.write(path);
    else {
      const run = new Run(cx, cx.path(path), {
        overrides,
        directory: args.value('-d --working-directory') ?? (global && cx.cwd),
        dotenv: args.value('-E --dotenv-path --dotenv-filename'),
        skipsDependencies: args.has('--no-deps'),
      });
      if (args.has('-c --command')) cx.in(dirname(path)).run(words);
      else if (args.has('--choose -e --edit')) cx.unknown('UNMODELLED', 'an interactive just');
      else if (!args.has('--evaluate')) run.invoke(words);
    }
  },
  given: { justfile: JUSTFILE, 'sub/': '' },
  examples: [
    { run: 'just', finds: [...BUILT, 'write dist/app'] },
    { run: 'cd sub && just out=lib b x note y', finds: [...BUILT, 'write lib/x', 'write y.txt'] },
    { run: 'just --set out lib --no-deps build', finds: ['set MODE', 'write lib/app'] },
    { run: 'just install', finds: ['set MODE', 'write ~/bin/app'], asks: true },
    { run: 'just --list; just -n install; just --fmt --check' },
    { run: 'just missing', finds: ['unknown ABSENT'] },
    {
      run: 'just a',
      given: { justfile: 'x := `echo b; touch c`\na:\n  touch {{x}}\n' },
      finds: ['write b', 'write c'],
    },
    {
      run: 'just m::a b',
      given: {
        justfile: "mod m\nimport? 'no.just'\n",
        'm/mod.just': "import 'i.just'\n",
        'm/i.just': 'set positional-arguments\na *x:\n  touch "$@"',
      },
      finds: ['write m/b'],
    },
    {
      run: 'just',
      given: { justfile: 'set dotenv-load\na:\n  touch b\n', '.env': 'PORT=1\n' },
      finds: ['read .env', 'set PORT', 'write b'],
    },
  ],
});

import type { HandlerCall, Handlers } from '../../../code/python/machine.ts';
import type { Context } from '../../../context.ts';
import { PLAIN } from '../../../holes.ts';
import { Arguments, splitWords } from '../../arguments.ts';
import { stringsIn } from '../code.ts';
import { changePackages, currentEnvironment } from '../environment.ts';
import { projectName } from '../packages/declared.ts';
import { firstOf, pyproject, settingsIn } from '../settings.ts';

const EXTENSION_CLASSES = [
  'setuptools.Extension',
  'setuptools.extension.Extension',
  'distutils.core.Extension',
  'distutils.extension.Extension',
  'pybind11.setup_helpers.Pybind11Extension',
];

const BUILD_STEP = /^(build|bdist|install|develop|egg_info|sdist|editable_wheel|dist_info)/;

interface Extension {
  readonly name: string;
  readonly sources: readonly string[];
}

/** What `setup()` was told. */
export interface Distribution {
  readonly keywords: Readonly<Record<string, unknown>>;
  readonly extensions: readonly Extension[];
}

/** The products of a command. */
export interface Outputs {
  readonly eggInfo?: boolean;
  readonly build?: boolean;
  readonly inPlace?: boolean;
}

/**
 * Handlers that gather the extensions which a setup.py declares, and call `act` at its `setup()`. The script's own
 * classes run for `commands`, and for the steps that those are made of.
 */
export function onSetup(commands: readonly string[], act: (cx: Context, distribution: Distribution) => void): Handlers {
  const extensions: Extension[] = [];
  const declare = ({ args, keywords }: HandlerCall): void => {
    const [name = PLAIN] = stringsIn(args[0] ?? keywords.name);
    extensions.push({ name, sources: stringsIn(args[1] ?? keywords.sources) });
  };
  const cythonize = ({ args }: HandlerCall): void => {
    for (const path of stringsIn(args[0]).filter((text) => text.endsWith('.pyx')))
      extensions.push({ name: path.replace(/^src\/|\.pyx$/g, ''), sources: [path] });
  };
  const isBuild = commands.some((name) => BUILD_STEP.test(name));
  const setup = ({ cx, keywords, runCommands }: HandlerCall): void => {
    act(cx, { keywords, extensions });
    runCommands('cmdclass', (name) => commands.includes(name) || (isBuild && BUILD_STEP.test(name)));
  };
  return {
    ...Object.fromEntries(EXTENSION_CLASSES.map((name) => [name, declare])),
    'Cython.Build.cythonize': cythonize,
    'setuptools.setup': setup,
    'distutils.core.setup': setup,
  };
}

/** The directory that holds the top-level packages. */
function sourceRoot(cx: Context, { keywords }: Distribution): string {
  const settings = pyproject(cx).get('tool', 'setuptools');
  const [given] = stringsIn((keywords.package_dir as Record<string, unknown> | undefined)?.['']);
  const inToml = firstOf(settings.get('package-dir', ''), settings.get('packages', 'find', 'where')).strings[0];
  const inCfg = /^[ \t]*=\s*(\S+)/m.exec(settingsIn(cx, 'setup.cfg').get('options', 'package_dir').string ?? '')?.[1];
  return given ?? inToml ?? inCfg ?? (keywords.packages === undefined && cx.kind('src') ? 'src' : '.');
}

function compile(cx: Context, { name, sources }: Extension, directory: string): void {
  const translated = (source: string): string => source.replace(/\.pyx$/, '.c');
  for (const source of sources) if (source.endsWith('.pyx')) cx.write(translated(source));
  const library = `${directory}/${name.replaceAll('.', '/')}.${PLAIN}.so`;
  const inputs = sources.length > 0 ? sources.map(translated) : [PLAIN];
  cx.run([...splitWords(cx.env('CC') ?? 'cc'), '-shared', ...inputs, '-o', library]);
}

export function produceOutputs(cx: Context, distribution: Distribution, { eggInfo, build, inPlace }: Outputs): void {
  const root = sourceRoot(cx, distribution);
  const [name = projectName(cx) ?? PLAIN] = stringsIn(distribution.keywords.name);
  const declared = pyproject(cx).get('tool', 'setuptools', 'ext-modules').items;
  const extensions = [
    ...distribution.extensions,
    ...declared.map((item) => ({ name: item.get('name').string ?? PLAIN, sources: item.get('sources').strings })),
  ];
  if (eggInfo) cx.write(`${root}/${name.replaceAll('-', '_')}.egg-info`, { tree: true });
  if (build) cx.write('build', { tree: true });
  if (build || inPlace)
    for (const extension of extensions) compile(cx, extension, inPlace ? root : `build/lib.${PLAIN}`);
}

/** Finding a package's data files makes its egg-info. */
const hasData = (cx: Context, { keywords }: Distribution): boolean =>
  Boolean(keywords.include_package_data) || pyproject(cx).get('project').exists;

/** What `python setup.py WORDS` does. An option such as `--version` in place of a command only prints. */
export function runSetupCommands(cx: Context, distribution: Distribution, words: readonly string[]): void {
  const args = new Arguments('setup.py', words, {
    values: '-d --dist-dir -b --build-base -j --parallel --prefix --root -r --repository',
  });
  if (args.has('-h --help --help-commands -n --dry-run')) return;
  const has = (pattern: RegExp): boolean => args.operands.some((command) => pattern.test(command));
  const compiles = has(/^(build_ext|develop)$/) && distribution.extensions.length > 0;
  produceOutputs(cx, distribution, {
    eggInfo:
      has(/^(egg_info|sdist|bdist.*|install|develop|test)$/) || (has(/^build(_py)?$/) && hasData(cx, distribution)),
    build: compiles || has(/^(build|build_py|bdist.*|install)$/),
    inPlace: has(/^(develop|test)$/) || (has(/^build_ext$/) && args.has('-i --inplace')),
  });
  if (has(/^[sb]dist/) || (has(/^install$/) && !args.has('--root --single-version-externally-managed')))
    cx.write(args.value('-d --dist-dir') ?? 'dist', { tree: true });
  if (has(/^clean$/)) cx.remove(args.has('-a --all') ? 'build' : 'build/temp.*', { tree: true });
  if (has(/^(upload|register)$/)) cx.connect('upload.pypi.org', { traits: ['publish'] });
  if (has(/^test$/)) cx.run(['python3', '-m', 'unittest']);
  if (!has(/^(install|develop)$/)) return;
  const prefix = args.has('--user') ? `${cx.places.home}/.local` : args.value('--prefix --root');
  if (prefix === undefined) changePackages(cx, currentEnvironment(cx));
  else cx.write(prefix, { tree: true });
}

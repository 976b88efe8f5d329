import { dirname } from 'node:path';
import { isWithin } from '../../../../effects/places.ts';
import { ancestors } from '../../../../snapshot/places.ts';
import { runPythonModule } from '../../../code/python/index.ts';
import type { Config } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { Arguments, namesIn, splitWords } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { pytestExamples, TESTED } from '../examples/tests.ts';
import { firstOf, settingsIn, writeCache } from '../settings.ts';
import { recordCoverage, writeReport } from './coverage.ts';
import { filesBelow, runTests } from './files.ts';

const SYNTAX = {
  values: `-k -m -r -W -p -c -o -n --config-file --override-ini --pythonwarnings --maxfail --capture --durations --tb --color
    --durations-min --verbosity --show-capture --pastebin --junitxml --junit-xml --ignore --ignore-glob --deselect --confcutdir
    --import-mode --doctest-glob --rootdir --basetemp --assert --log-level --log-cli-level --log-file --cov-report --cov-config
    --cov-fail-under --cov-context --numprocesses --dist --timeout --reruns --html --ds --asyncio-mode`,
  optional: '--cov',
};
const CONFIG_FILES = [
  'pytest.toml',
  '.pytest.toml',
  'pytest.ini',
  '.pytest.ini',
  'pyproject.toml',
  'tox.ini',
  'setup.cfg',
];

function sectionOf(cx: Context, path: string): Config {
  const file = settingsIn(cx, path);
  return firstOf(
    file.get('tool', 'pytest', 'ini_options'),
    file.get('tool', 'pytest'),
    file.get('tool:pytest'),
    file.get('pytest'),
  );
}

const pathOf = (nodeId: string): string => nodeId.replace(/::.*/s, '');

function commonDirectory(cx: Context, operands: readonly string[]): string {
  const paths = operands.map(pathOf).filter((path) => cx.kind(path));
  const directories = paths.map((path) => cx.path(cx.isFile(path) ? dirname(path) : path));
  return (
    ancestors(directories[0] ?? cx.cwd).find((at) => directories.every((directory) => isWithin(directory, at))) ?? '/'
  );
}

/** The configuration file, which need not exist. Its directory is pytest's rootdir. */
function configFile(args: Arguments, cx: Context): string {
  const start = commonDirectory(cx, args.operands);
  const candidates = ancestors(start).flatMap((directory) => CONFIG_FILES.map((name) => cx.path(directory, name)));
  const found =
    args.value('-c --config-file') ??
    candidates.find((path) => cx.isFile(path) && (/pytest\.\w+$/.test(path) || sectionOf(cx, path).exists));
  if (found !== undefined) return cx.path(found);
  const marker = cx.in(start).findUp('pyproject.toml', 'setup.py');
  return cx.path(marker ? dirname(marker) : isWithin(start, cx.cwd) ? cx.cwd : start, 'pytest.ini');
}

const wordsOf = (setting: Config): string[] =>
  setting.string === undefined ? setting.strings : splitWords(setting.string);

function collect(args: Arguments, cx: Context, root: Context, option: (name: string) => string[]): string[] {
  const configured = root.cwd === cx.cwd ? option('testpaths').flatMap((pattern) => cx.glob(pattern)) : [];
  const [starts = []] = [args.operands.map(pathOf), configured, ['.']].filter((list) => list.length > 0);
  const [names = []] = [option('python_files'), ['test_*.py', '*_test.py']].filter((list) => list.length > 0);
  const ignored = args.values('--ignore').map((path) => cx.path(path));
  const below = (start: string): string[] =>
    filesBelow(cx, start, names).filter((path) => !ignored.some((place) => isWithin(path, place)));
  return starts.flatMap((start) => (start.endsWith('.py') ? [cx.path(start)] : below(start)));
}

/** Outermost first, as pytest loads them. */
function conftestsFor(root: Context, tests: readonly string[]): string[] {
  const directories = new Set([
    root.cwd,
    root.path('tests'),
    ...tests.flatMap((path) => ancestors(dirname(path)).toReversed()),
  ]);
  const isAboveRoot = (directory: string): boolean => directory !== root.cwd && isWithin(root.cwd, directory);
  return [...directories]
    .filter((at) => !isAboveRoot(at))
    .map((at) => `${at}/conftest.py`)
    .filter((path) => root.isFile(path));
}

function writeResults(args: Arguments, cx: Context): void {
  for (const path of args.values('--junitxml --junit-xml --html --log-file')) cx.write(path);
  // pytest empties this directory first.
  for (const path of args.values('--basetemp')) {
    if (cx.kind(path)) cx.remove(path, { tree: true });
    cx.write(path, { tree: true });
  }
  if (args.has('--pastebin')) cx.connect('bpa.st', { traits: ['publish'], note: 'uploads the test report' });
  if (!args.has('--cov') || args.has('--no-cov')) return;
  recordCoverage(cx, args.value('--cov-config'));
  for (const [kind = '', path] of args.values('--cov-report').map((report) => report.split(':')))
    writeReport(cx, kind, path, args.value('--cov-config'));
}

function runPytest(typed: Arguments, cx: Context): void {
  if (typed.has('-V --version')) return;
  const path = configFile(typed, cx);
  const section = sectionOf(cx, path);
  const root = cx.in(typed.value('--rootdir') ?? dirname(path));
  const option = (name: string): string[] => {
    const override = typed.values('-o --override-ini').findLast((text) => text.startsWith(`${name}=`));
    return override === undefined ? wordsOf(section.get(name)) : splitWords(override.slice(name.length + 1));
  };
  const added = [...option('addopts'), ...splitWords(cx.env('PYTEST_ADDOPTS') ?? '')];
  const args = new Arguments('pytest', [...added, ...typed.words], SYNTAX);
  const searchPath = [...option('pythonpath').map((entry) => root.path(entry)), root.cwd, root.path('src')];
  const plugins = [...args.values('-p'), ...namesIn(cx.env('PYTEST_PLUGINS')?.replaceAll(',', ' '))];

  for (const name of plugins) if (!name.startsWith('no:')) runPythonModule(cx, name, { as: 'tests', searchPath });
  const preludes = (tests: readonly string[]): string[] => (args.has('--noconftest') ? [] : conftestsFor(root, tests));
  runTests(cx, args.has('-h --help') ? [] : collect(args, cx, root, option), { searchPath, preludes });
  if (args.has('-h --help')) return;
  if (!plugins.includes('no:cacheprovider') && !args.has('--co --collect-only'))
    writeCache(root, option('cache_dir')[0] ?? '.pytest_cache');
  writeResults(typed, cx);
  if (added.length > 0)
    writeResults(args, section.get('addopts').exists ? section.get('addopts').step(cx, 'config') : cx);
}

export const pytest = defineTool({
  names: 'pytest py.test pytest-3',
  docs: 'https://docs.pytest.org/en/stable/reference/customize.html',
  ...SYNTAX,
  sets: 'PYTEST_CURRENT_TEST',
  expand: runPytest,
  given: TESTED,
  examples: pytestExamples(),
});

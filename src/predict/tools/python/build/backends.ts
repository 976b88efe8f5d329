import { tempDirectory } from '../../../code/files.ts';
import { runPython, runPythonModule } from '../../../code/python/index.ts';
import type { Config } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { runsFetched } from '../../../fetched.ts';
import { PLAIN } from '../../../holes.ts';
import { stringsIn } from '../code.ts';
import { parseRequirement, type Requirement, requirementsAt } from '../packages/requirements.ts';
import { firstOf, pyproject, settingsIn } from '../settings.ts';
import { type Distribution, onSetup, produceOutputs } from './setuptools.ts';

/** For `metadata` the project's own build code is followed, and no product is stated. */
export type Target = 'wheel' | 'editable' | 'sdist' | 'metadata';

/** Backends and their usual plugins, which are modelled here or only package files. */
const KNOWN_BUILDERS =
  /^(setuptools(-scm)?|wheel|pip|cython|numpy|pybind11|hatchling|hatch-(vcs|fancy-pypi-readme)|flit(-core|-scm)?|poetry(-core)?|pdm-backend|uv-build|maturin|scikit-build(-core)?|meson(-python)?|cmake|ninja)$/;

export const hatchSettings = (cx: Context, key: string): Config =>
  firstOf(settingsIn(cx, 'hatch.toml').get(key), pyproject(cx).get('tool', 'hatch', key));

/** An isolated build downloads what `build-system.requires` lists, and runs it. */
export function prepareBackend(cx: Context): void {
  for (const { cx: at, kind, name, location } of requirementsAt(cx, pyproject(cx).get('build-system', 'requires'))) {
    if (kind === 'url') at.connect(location ?? '');
    if (kind !== 'named' || !KNOWN_BUILDERS.test(name))
      runsFetched(at, name || (location ?? ''), 'takes part in the build');
  }
}

/** pip calls the backend that pyproject.toml names in an interpreter of its own. */
export function startBackend(cx: Context): void {
  if (cx.isFile('pyproject.toml')) cx.withEnv({ PEP517_BUILD_BACKEND: PLAIN }).exec('python3');
}

const atBuildFile = (cx: Context, path: string): Context =>
  cx.at({ source: cx.path(path), text: path, mechanism: 'build-file' });

function withSetuptools(cx: Context, target: Target, extras: readonly string[]): Requirement[] {
  const outputs = { eggInfo: target !== 'metadata', build: target === 'wheel', inPlace: target === 'editable' };
  const calls: [Context, Distribution][] = [];
  if (cx.isFile('setup.py')) {
    const args = [target === 'sdist' ? 'sdist' : 'bdist_wheel'];
    const handlers = onSetup(args, (at, distribution) => calls.push([at, distribution]));
    runPython(atBuildFile(cx, 'setup.py'), ['setup.py'], { args, handlers });
  }
  if (calls.length === 0) calls.push([cx, { keywords: {}, extensions: [] }]);
  return calls.flatMap(([at, distribution]) => {
    produceOutputs(at, distribution, outputs);
    const { install_requires: required, extras_require: optional } = distribution.keywords;
    const lists = [required, ...extras.map((name) => (optional as Record<string, unknown> | undefined)?.[name])];
    return lists.flatMap(stringsIn).map((text) => parseRequirement(at, text));
  });
}

/** A backend calls a hook file's classes and functions, so all of it is followed. */
function runHookFile(cx: Context, setting: Config, path: string): void {
  runPython(setting.step(cx, 'build-file'), [path], { as: 'plugin' });
}

function withHatchling(cx: Context, target: Target): void {
  const build = hatchSettings(cx, 'build');
  const tables = [build, build.get('targets', target === 'sdist' ? 'sdist' : 'wheel'), hatchSettings(cx, 'metadata')];
  for (const [name, hook] of tables.flatMap((table) => table.get('hooks').entries)) {
    if (name === 'custom') runHookFile(cx, hook, hook.get('path').string ?? 'hatch_build.py');
    else if (target !== 'metadata') for (const path of hook.get('version-file').strings) cx.write(path);
  }
  const version = hatchSettings(cx, 'version');
  if (version.get('source').value === 'code') runHookFile(cx, version, version.get('path').string ?? '');
}

function withPoetry(cx: Context): void {
  const build = pyproject(cx).get('tool', 'poetry', 'build');
  const script = firstOf(build.get('script'), build);
  if (script.string) runPython(script.step(cx, 'build-file'), [script.string], { calls: ['build'] });
}

function withPdm(cx: Context): void {
  const hook = pyproject(cx).get('tool', 'pdm', 'build', 'custom-hook');
  const path = hook.string ?? 'pdm_build.py';
  if (cx.isFile(path)) runHookFile(cx, hook, path);
}

const compiling = (build: (cx: Context) => void) => (cx: Context, target: Target) => {
  if (target === 'wheel' || target === 'editable') build(cx);
};

const BACKENDS: Readonly<Record<string, (cx: Context, target: Target) => void>> = {
  hatchling: withHatchling,
  poetry: withPoetry,
  pdm: withPdm,
  flit_core: () => {},
  uv_build: () => {},
  maturin: compiling((cx) => {
    const manifest = pyproject(cx).get('tool', 'maturin', 'manifest-path').string ?? 'Cargo.toml';
    cx.run(['cargo', 'build', '--manifest-path', manifest]);
  }),
  scikit_build_core: compiling((cx) => {
    const directory = pyproject(cx)
      .get('tool', 'scikit-build', 'build-dir')
      .string?.replace(/\/?\{.*/, '');
    cx.run(['cmake', '-S', '.', '-B', directory || `${tempDirectory(cx)}/scikit-build`]);
  }),
  mesonpy: compiling((cx) => cx.run(['meson', 'setup', 'build'])),
};

/**
 * Builds the project in the current directory through its PEP 517 backend. Returns the dependencies that only its
 * setup.py declares.
 */
export function buildProject(cx: Context, target: Target, extras: readonly string[] = []): Requirement[] {
  const system = pyproject(cx).get('build-system');
  const setting = system.get('build-backend');
  const [module = ''] = (setting.string ?? 'setuptools').split(':');
  const [family = ''] = module.split('.');
  const searchPath = system.get('backend-path').strings.map((path) => cx.path(path));
  const isOwn =
    searchPath.length > 0 && runPythonModule(setting.step(cx, 'build-file'), module, { as: 'plugin', searchPath });
  // A backend in the project nearly always wraps setuptools.
  if (family === 'setuptools' || (isOwn && cx.isFile('setup.py'))) return withSetuptools(cx, target, extras);
  if (Object.hasOwn(BACKENDS, family)) BACKENDS[family]?.(setting.step(cx, 'build-file'), target);
  else if (!isOwn) cx.unknown('INSTALLED_TOOL', `the build backend ${module}`);
  return [];
}

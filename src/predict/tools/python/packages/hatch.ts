import type { Config } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { hatchSettings } from '../build/backends.ts';
import { buildDistributions, publish } from '../build/distributions.ts';
import {
  activated,
  ensureEnvironment,
  environmentAt,
  normalized,
  pathHash,
  privateEnvironment,
  userDirectory,
} from '../environment.ts';
import { hatchExamples, SYNCED } from '../examples/packages.ts';
import { firstOf, projectRoot, variablesIn } from '../settings.ts';
import { projectName } from './declared.ts';
import { install } from './install.ts';
import { type Requirement, requirementsAt } from './requirements.ts';

/** A setting of an environment, or of the one that it takes as its template. */
function setting(root: Context, name: string, ...keys: readonly string[]): Config {
  const environments = hatchSettings(root, 'envs');
  const template = environments.get(name, 'template').string ?? 'default';
  return firstOf(environments.get(name, ...keys), environments.get(template, ...keys));
}

/** Makes the environment ready, and returns the context of a command in it. */
function enter(root: Context, name: string): Context {
  const project = normalized(projectName(root) ?? '');
  const path = setting(root, name, 'path').string;
  const stored = `${userDirectory(root, 'data', 'hatch')}/env/virtual/${project}/${pathHash(root.cwd)}`;
  const environment = path
    ? environmentAt(root, path)
    : privateEnvironment(root, `${stored}/${name === 'default' ? project : name}*`);
  const wanted = ['dependencies', 'extra-dependencies'].flatMap((key) =>
    requirementsAt(root, setting(root, name, key)),
  );
  const extras = setting(root, name, 'features').strings;
  const itself: Requirement = {
    cx: root,
    kind: 'local',
    name: project,
    location: root.cwd,
    specifier: '',
    isEditable: true,
    extras,
  };
  const isDetached = ['skip-install', 'detached'].some((key) => setting(root, name, key).value === true);
  const isNew = !root.kind(environment.prefix);
  ensureEnvironment(root, environment);
  install(root, isDetached ? wanted : [itself, ...wanted], { environment });
  const cx = activated(root, environment).withEnv(variablesIn(setting(root, name, 'env-vars')));
  const hooks = isNew ? ['pre-install-commands', 'post-install-commands'] : [];
  for (const line of hooks.flatMap((key) => setting(root, name, key).items))
    line.step(cx, 'lifecycle').shell(line.string ?? '');
  return cx;
}

/** A line that starts with the name of another script stands for that script. */
function runScript(cx: Context, environment: string, name: string, words: string, running: readonly string[]): boolean {
  const script = setting(cx, environment, 'scripts', name);
  if (!script.exists || running.includes(name)) return false;
  for (const line of script.items) {
    const text = (line.string ?? '')
      .replace(/^- /, '')
      .replace(/\{args(?::([^}]*))?\}/g, (_, fallback = '') => words || fallback);
    const [first = '', rest = ''] = text.split(/ (.*)/s);
    const inner = line.step(cx, 'package-script', name);
    if (!runScript(inner, environment, first, rest, [...running, name])) inner.shell(text);
  }
  return true;
}

function run(args: Arguments, root: Context): void {
  const [target = '', ...words] = args.operands.filter((word, index) => index > 0 || !word.startsWith('+'));
  const [, named, program = ''] = /^(?:([^:]*):)?(.*)$/s.exec(target) ?? [];
  const environment = named || (args.value('-e --env') ?? root.env('HATCH_ENV') ?? 'default');
  const cx = enter(root, environment);
  const quoted = words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
  if (!runScript(cx, environment, program, quoted, [])) cx.run([program, ...words]);
}

function format(args: Arguments, cx: Context): void {
  const isCheck = args.has('--check');
  if (!args.has('-f --formatter')) cx.run(['ruff', 'check', ...(isCheck ? [] : ['--fix']), ...args.operands]);
  if (!args.has('-l --linter')) cx.run(['ruff', 'format', ...(isCheck ? ['--check'] : []), ...args.operands]);
}

const atRoot = (act: (args: Arguments, root: Context) => void) => (args: Arguments, cx: Context) =>
  act(args, projectRoot(cx, 'pyproject.toml', 'hatch.toml'));

export const hatch = defineTool({
  names: 'hatch',
  docs: 'https://hatch.pypa.io/latest/cli/reference/',
  values: '-e --env -p --project --data-dir --cache-dir --config',
  commands: {
    run: { stopsAtOperand: true, expand: atRoot(run) },
    test: {
      values: '-py --python -i --include -x --exclude -k',
      expand: atRoot((args, root) => enter(root, 'hatch-test').run(['pytest', ...args.operands])),
    },
    fmt: { expand: atRoot(format) },
    env: { commands: { create: { expand: atRoot((args, root) => void enter(root, args.operands[0] ?? 'default')) } } },
    build: { values: '-t --target', expand: atRoot((args, root) => buildDistributions(args, root, args.operands[0])) },
    publish: {
      values: '-r --repo -u --user -a --auth',
      expand: (args, cx) => publish(args, cx, args.value('-r --repo')),
    },
    version: {
      expand: atRoot(
        (args, root) =>
          void (
            args.operands.length > 0 &&
            root.write(hatchSettings(root, 'version').get('path').string ?? 'pyproject.toml')
          ),
      ),
    },
  },
  given: SYNCED,
  examples: hatchExamples(),
});

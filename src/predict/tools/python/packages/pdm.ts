import type { Config } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { type Arguments, splitWords } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { buildDistributions, publish } from '../build/distributions.ts';
import { importTarget } from '../code.ts';
import { activated, type Environment, environmentAt, normalized } from '../environment.ts';
import { pdmExamples, SYNCED } from '../examples/packages.ts';
import { firstOf, projectRoot, pyproject, variablesIn } from '../settings.ts';
import { dependenciesOf, groupsOf, projectName, selected, selecting } from './declared.ts';
import { sourcesIn } from './indexes.ts';
import { requirementsAt, requirementsOf } from './requirements.ts';
import { addDependencies, type Project, removeDependencies, renewedBy, runInProject, sync } from './sync.ts';

const rootOf = (args: Arguments, cx: Context): Context =>
  projectRoot(cx.in(args.value('-p --project') ?? '.'), 'pyproject.toml');
const environmentOf = (root: Context): Environment => environmentAt(root, root.env('VIRTUAL_ENV') ?? '.venv');
const scriptsOf = (root: Context): Config => pyproject(root).get('tool', 'pdm', 'scripts');

function projectOf(args: Arguments, cx: Context): Project {
  const settings = pyproject(cx).get('tool', 'pdm');
  const extras = args.values('-G --group').includes(':all') ? () => true : selecting(args.values('-G --group'));
  const groups = (): boolean => !args.has('--prod --production');
  const development = selected(settings.get('dev-dependencies'), groups).flatMap((list) => requirementsAt(cx, list));
  const isPackage = !args.has('--no-self') && settings.get('distribution').value !== false;
  return {
    cx,
    lockfile: 'pdm.lock',
    manifest: 'pyproject.toml',
    environment: environmentOf(cx),
    indexes: sourcesIn(cx, settings),
    groups,
    extras,
    declared: [...dependenciesOf(cx, extras), ...groupsOf(cx, groups), ...development],
    packageName: isPackage ? normalized(projectName(cx) ?? '') : undefined,
  };
}

/** `running` are the scripts that led here, which ends a cycle. */
function runScript(root: Context, [name = '', ...words]: readonly string[], running: readonly string[] = []): void {
  const script = scriptsOf(root).get(name);
  if (!script.exists || running.includes(name)) return;
  const chain = [...running, name];
  runScript(root, [`pre_${name}`], chain);
  const cx = script.step(root, 'package-script', name).withEnv(variablesIn(script.get('env')));
  const command = firstOf(script.get('cmd'), script);
  const argv = command.string === undefined ? command.strings : splitWords(command.string);
  runInProject(cx, root, environmentOf(root), [...argv.filter((word) => !word.startsWith('{args')), ...words]);
  for (const text of script.get('shell').strings) {
    const withWords = text.includes('{args') || words.length === 0 ? text : `${text} {args}`;
    activated(cx, environmentOf(root)).shell(withWords.replace(/\{args[^}]*\}/g, '"$@"'), { args: [name, ...words] });
  }
  for (const target of script.get('call').strings) importTarget(cx, target, { isCalled: true });
  for (const line of script.get('composite').strings) run(cx, root, [...splitWords(line), ...words], chain);
  runScript(root, [`post_${name}`], chain);
}

function run(cx: Context, root: Context, argv: readonly string[], running: readonly string[] = []): void {
  const [name = ''] = argv;
  if (scriptsOf(root).get(name).exists) runScript(cx.in(root.cwd), argv, running);
  else runInProject(cx, root, environmentOf(root), name.endsWith('.py') ? ['python3', ...argv] : argv);
}

/** A subcommand, between the project's `pre_` and `post_` scripts for it. */
const hooked = (event: string, act: (args: Arguments, root: Context) => void) => ({
  values: '-G --group --without -L --lockfile -e --editable --dest -r --repository -u --username -P --password',
  expand(args: Arguments, cx: Context): void {
    const root = rootOf(args, cx);
    runScript(root, [`pre_${event}`]);
    act(args, root);
    runScript(root, [`post_${event}`]);
  },
});

export const pdm = defineTool({
  names: 'pdm',
  docs: 'https://pdm-project.org/latest/reference/cli/',
  values: '-p --project -c --config',
  stopsAtOperand: true,
  commands: {
    run: { stopsAtOperand: true, expand: (args, cx) => run(cx, rootOf(args, cx), args.operands) },
    install: hooked('install', (args, root) =>
      sync(projectOf(args, root), { isFrozen: args.has('--frozen-lockfile --check') }),
    ),
    sync: hooked('install', (args, root) => sync(projectOf(args, root), { isFrozen: true })),
    update: hooked('install', (args, root) => sync(projectOf(args, root), { renews: renewedBy(args) })),
    add: hooked('install', (args, root) => addDependencies(projectOf(args, root), requirementsOf(args, root))),
    remove: hooked('install', (args, root) => removeDependencies(projectOf(args, root))),
    lock: hooked('lock', (args, root) =>
      sync(projectOf(args, root), { leavesEnvironment: true, isFrozen: args.has('--check') }),
    ),
    build: hooked('build', (args, root) => buildDistributions(args, root, args.value('--dest'))),
    publish: hooked('publish', (args, root) => {
      if (!args.has('--no-build')) buildDistributions(args, root, undefined);
      publish(args, root, args.value('-r --repository'));
    }),
    export: { writes: '-o --output' },
  },
  expand: (args, cx) => runScript(rootOf(args, cx), args.operands),
  given: SYNCED,
  examples: pdmExamples(),
});

import { basename } from 'node:path';
import type { Context } from '../../../context.ts';
import { readDotenv } from '../../../dotenv.ts';
import { type Arguments, splitWords } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import {
  activated,
  type Environment,
  environmentAt,
  environmentOnPath,
  pathHash,
  privateEnvironment,
} from '../environment.ts';
import { pipenvExamples, SYNCED } from '../examples/packages.ts';
import { projectRoot, settingsIn } from '../settings.ts';
import { fromTables } from './declared.ts';
import { sourcesIn } from './indexes.ts';
import { REQUIREMENT_OPTIONS, requirementsOf } from './requirements.ts';
import { addDependencies, type Project, removeDependencies, renewedBy, sync } from './sync.ts';

function environmentOf(root: Context): Environment {
  const active = root.env('VIRTUAL_ENV');
  if (active || root.kind('.venv') || root.env('PIPENV_VENV_IN_PROJECT')) return environmentAt(root, active || '.venv');
  const store = root.env('WORKON_HOME') ?? `${root.places.home}/.local/share/virtualenvs`;
  return privateEnvironment(root, `${store}/${basename(root.cwd)}-${pathHash(root.path('Pipfile'))}`);
}

function projectOf(args: Arguments, outer: Context): Project {
  const cx = projectRoot(outer, 'Pipfile');
  const file = settingsIn(cx, 'Pipfile');
  const groups = (): boolean => args.has('-d --dev');
  return {
    cx,
    lockfile: 'Pipfile.lock',
    manifest: 'Pipfile',
    environment: args.has('--system') ? environmentOnPath(cx) : environmentOf(cx),
    indexes: sourcesIn(cx, file),
    groups,
    extras: () => false,
    declared: ['packages', ...(groups() ? ['dev-packages'] : [])].flatMap((key) => fromTables(cx, file.get(key))),
  };
}

function run({ operands }: Arguments, outer: Context): void {
  const [name = '', ...words] = operands;
  const root = projectRoot(outer, 'Pipfile');
  const variables = outer.env('PIPENV_DONT_LOAD_ENV') ? {} : readDotenv(root, '.env');
  const cx = activated(outer, environmentOf(root)).withEnv(variables);
  const script = settingsIn(root, 'Pipfile').get('scripts', name);
  if (script.string === undefined) cx.run(operands);
  else script.step(cx, 'package-script', name).run([...splitWords(script.string), ...words]);
}

function installPackages(args: Arguments, cx: Context): void {
  const adds = requirementsOf(args, cx);
  if (adds.length > 0) addDependencies(projectOf(args, cx), adds);
  else sync(projectOf(args, cx), { isFrozen: args.has('--deploy --ignore-pipfile') });
}

export const pipenv = defineTool({
  names: 'pipenv',
  docs: 'https://pipenv.pypa.io/en/latest/cli.html',
  values: '--python --categories',
  commands: {
    run: { stopsAtOperand: true, expand: run },
    install: { values: REQUIREMENT_OPTIONS, expand: installPackages },
    sync: { expand: (args, cx) => sync(projectOf(args, cx), { isFrozen: true }) },
    'update upgrade': { expand: (args, cx) => sync(projectOf(args, cx), { renews: renewedBy(args) }) },
    lock: { expand: (args, cx) => sync(projectOf(args, cx), { renews: () => true, leavesEnvironment: true }) },
    uninstall: { expand: (args, cx) => removeDependencies(projectOf(args, cx)) },
  },
  given: SYNCED,
  examples: pipenvExamples(),
});

import type { Context } from '../../../context.ts';
import { type Arguments, splitWords } from '../../arguments.ts';
import { defineTool, type Rule } from '../../define.ts';
import { activated, ensureEnvironment, environmentAt, normalized } from '../environment.ts';
import { TESTED, toxExamples } from '../examples/tests.ts';
import { groupsOf, projectName, selecting } from '../packages/declared.ts';
import { install } from '../packages/install.ts';
import { type Requirement, requirementsOnLines } from '../packages/requirements.ts';
import { pyproject, settingsIn } from '../settings.ts';
import { expandNames, isTrue, ToxConfig } from './tox-config.ts';

function findConfig(args: Arguments, cx: Context): string | undefined {
  const named = args.value('-c --conf') ?? '.';
  if (cx.isFile(named)) return cx.path(named);
  const found = cx.in(named).findUp('tox.ini', 'tox.toml', 'setup.cfg', 'pyproject.toml');
  if (!found?.endsWith('setup.cfg') || settingsIn(cx, found).get('tox:tox').exists) return found;
  return pyproject(cx.in(cx.path(found, '..'))).file.path;
}

function prepare(args: Arguments, tox: ToxConfig, name: string): Context {
  const { root } = tox;
  const lines = (key: string): string[] => tox.lines(name, tox.setting(name, key));
  const environment = environmentAt(root, `.tox/${name}`);
  const deps = tox.setting(name, 'deps');
  const extras = lines('extras')
    .flatMap((line) => line.split(/,\s*/))
    .map(normalized);
  const itself: Requirement = { cx: root, kind: 'local', name: '', location: root.cwd, extras };
  const skips = tox.skipsPackage || isTrue(tox.setting(name, 'skip_install')) || args.has('--skip-pkg-install');
  const hasPackage = !skips && (root.isFile('setup.py') || projectName(root) !== undefined);
  const wanted = [
    ...requirementsOnLines(deps.step(root, 'config'), lines('deps').join('\n')),
    ...groupsOf(root, selecting(lines('dependency_groups'))),
    ...(hasPackage ? [itself] : []),
  ];
  root.write('.tox', { tree: true });
  const isShared = ['system_site_packages', 'sitepackages'].some((key) => isTrue(tox.setting(name, key)));
  ensureEnvironment(root, environment, { seesSystem: isShared || args.has('--sitepackages') });
  install(root, wanted, { environment, upgrades: args.has('-r --recreate') });
  const variables = lines('set_env')
    .map((line) => line.split(/\s*=\s*(.*)/s, 2))
    .filter((pair) => pair.length === 2);
  return activated(root, environment)
    .in(lines('change_dir')[0] ?? '.')
    .withEnv(Object.fromEntries(variables));
}

function runEnvironment(args: Arguments, tox: ToxConfig, name: string): void {
  const cx = prepare(args, tox, name);
  for (const key of args.has('-n --notest') ? [] : ['commands_pre', 'commands', 'commands_post']) {
    const setting = tox.setting(name, key);
    for (const line of tox.lines(name, setting))
      setting.step(cx, 'task', `tox -e ${name}`).run(splitWords(line.replace(/^[-!]\s*/, '')));
  }
}

const run: Rule = {
  expand(args, cx) {
    if (args.has('-l --listenvs -a --listenvs-all --showconfig --version -h --help')) return;
    const path = findConfig(args, cx);
    if (path === undefined) return cx.unknown('ABSENT', 'tox.ini');
    const tox = new ToxConfig(cx, path, args.operands.slice(args.dashesAt ?? 0));
    const named = expandNames(args.values('-e').join(',') || (cx.env('TOXENV') ?? ''));
    const names = named.flatMap((name) => (name === 'ALL' ? tox.defaultEnvironments : name));
    if (args.has('-m')) cx.unknown('UNMODELLED', 'tox -m');
    for (const name of names.length > 0 ? names : tox.defaultEnvironments) runEnvironment(args, tox, name);
  },
};

export const tox = defineTool({
  names: 'tox',
  docs: 'https://tox.wiki/en/stable/config.html',
  values: '-e -c --conf -m -f -x --override --workdir --root --installpkg --result-json --colored --runner --hashseed',
  optional: '-p --parallel -s --skip-missing-interpreters',
  commands: { 'run r run-parallel p': run, 'list l config c depends de': {} },
  ...run,
  given: TESTED,
  examples: toxExamples(),
});

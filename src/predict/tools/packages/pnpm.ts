import { readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { readSource } from '../../sources.ts';
import { defineTool } from '../define.ts';
import { administer, change, config, configShorthand, login, query } from './accounts.ts';
import { type BuildPolicy, rebuild, runLifecycle } from './builds.ts';
import { pnpmExamples } from './examples/pnpm.ts';
import { create, dlx, runInstalled } from './exec.ts';
import { filtered } from './filters.ts';
import { add, install, link, remove, tidy, update } from './install.ts';
import { splitId } from './lockfiles/lockfile.ts';
import { readPnpmLock } from './lockfiles/pnpm.ts';
import { type Package, packageAt } from './manifest.ts';
import { editManifest } from './pkg.ts';
import { pack, publish, version } from './release.ts';
import { runNamed, runPlugin } from './scripts.ts';
import { type Command, dispatch, harmless, type Manager, type Session, targetsOf, unmodelled } from './session.ts';
import { camelCase, fromConfig, fromFile, fromNpmrc, fromVariables } from './settings.ts';
import { satisfies } from './spec.ts';
import { installedVersion, pinnedVersion } from './version-in-use.ts';
import { everyPackage, membersOf, pnpmWorkspaces } from './workspaces.ts';

const EVENTS = 'preinstall install postinstall preprepare prepare postprepare';

/** Undefined when the version cannot be found out. Callers then assume whichever runs more. */
function isBefore({ cx, root }: Session, major: number): boolean | undefined {
  const inUse = cx.memo(
    `pnpm ${root}`,
    () => pinnedVersion(cx, root, 'pnpm') ?? installedVersion(cx, 'pnpm') ?? lastUsed(cx, root),
  );
  return inUse === undefined ? undefined : satisfies(inUse, `<${major}`);
}

/** The version that made node_modules. */
const lastUsed = (cx: Context, root: string): string | undefined =>
  /packageManager"?: "?pnpm@(\d+\.\d+\.\d+)/.exec(
    readSource(cx, `${root}/node_modules/.modules.yaml`)?.text ?? '',
  )?.[1];

function buildPolicy(session: Session): BuildPolicy {
  const { cx, root, args, settings } = session;
  const list = (name: string): string[] | undefined => {
    const all = settings.all(name);
    return all.length > 0 ? all.flatMap(({ values }) => values) : undefined;
  };
  const decided = readConfig(cx, `${root}/pnpm-workspace.yaml`)?.get('allowBuilds').entries ?? [];
  const file = settings.value('only-built-dependencies-file');
  const listed = list('only-built-dependencies');
  const never = list('never-built-dependencies');
  const only = [
    ...(listed ?? []),
    ...decided.filter(([, { value }]) => value === true).map(([name]) => name),
    ...args.values('--allow-build'),
    ...(file ? (readConfig(cx, cx.path(root, file))?.strings ?? []) : []),
  ];
  const allowsAll =
    !listed && decided.length + only.length === 0 && (never !== undefined || (isBefore(session, 10) ?? true));
  if (allowsAll || settings.isOn('dangerously-allow-all-builds')) return { never };
  return { only: only.map((id) => splitId(id)[0]), never };
}

function select(session: Session): readonly Package[] | undefined {
  const { args, cx, root } = session;
  const filters = args.values('-F --filter --filter-prod');
  const onlyExcludes = filters.every((filter) => filter.startsWith('!')) && !args.has('--include-workspace-root');
  if (filters.length > 0) return filtered(cx, onlyExcludes ? membersOf(session) : everyPackage(session), filters);
  const rootOnly = [packageAt(cx, root) ?? []].flat();
  if (!args.has('-r --recursive --parallel')) return args.has('-w --workspace-root') ? rootOnly : undefined;
  const members = membersOf(session);
  return members.length === 0 || session.settings.isOn('include-workspace-root') ? [...rootOnly, ...members] : members;
}

/** `/^build:/` names several scripts. Only its literal start is matched, since a pattern can take for ever. */
const run: Command = (session) => {
  const [name = '', ...extra] = session.args.operands;
  const pattern = /^\/(.+)\/$/.exec(name)?.[1];
  if (pattern === undefined) {
    runNamed(session, session.args.operands);
    return;
  }
  const literal = /^[^|]*$/.test(pattern) ? (/^\^?([\w:-]*)(?![?*{])/.exec(pattern)?.[1] ?? '') : '';
  for (const owner of targetsOf(session)) {
    const names = owner.manifest.get('scripts').entries.filter(([script]) => script.includes(literal));
    for (const [script] of names) runNamed(session, [script, ...extra], { targets: [owner] });
  }
};

/** The pnpmfile runs even when scripts are ignored. */
function beginInstall(session: Session): void {
  const { cx, root, settings } = session;
  const hooks = settings.isOn('ignore-pnpmfile') ? [] : (settings.get('pnpmfile')?.values ?? ['.pnpmfile.cjs']);
  for (const path of hooks) runPlugin(cx, cx.path(root, path));
  const owner = packageAt(cx, root);
  if (owner && !settings.isOn('ignore-scripts')) runLifecycle(session, owner, 'pnpm:devPreinstall');
}

export const PNPM: Manager = {
  name: 'pnpm',
  values: `-C --dir --prefix -F --filter --filter-prod --registry --reporter --loglevel --package --allow-build --tag
    --access --otp --pack-destination --out --workspace-concurrency --resume-from --store-dir --depth --audit-level
    --location -m --message --preid --publish-branch --script-shell --pnpmfile --node-linker --network-concurrency`,
  directory: '-C --dir --prefix',
  forwarding: 'run run-script exec dlx create test t tst recursive multi m',
  registry: 'registry.npmjs.org',
  settingsFile: '.npmrc',
  settings: (cx, args, root) => [
    fromVariables(cx, 'pnpm_config_'),
    fromVariables(cx, 'npm_config_'),
    fromFile(cx, `${root}/pnpm-workspace.yaml`, 'yaml', (name) => [camelCase(name)]),
    fromConfig(cx, packageAt(cx, root)?.manifest, (name) =>
      name.includes('-built-') ? ['pnpm', camelCase(name)] : [],
    ),
    ...fromNpmrc(cx, args, root),
    fromFile(cx, `${cx.places.home}/.config/pnpm/rc`, 'ini'),
  ],
  workspaces: pnpmWorkspaces,
  select,
  runsHooks: (session) => session.settings.isOn('enable-pre-post-scripts', !isBefore(session, 9)),
  installer: {
    lockfile: 'pnpm-lock.yaml',
    rootEvents: EVENTS,
    memberEvents: EVENTS,
    runsOnEdit: ['root'],
    begin: beginInstall,
    readLock: readPnpmLock,
    buildPolicy,
    writeGlobal: ({ cx }) => cx.write(cx.env('PNPM_HOME') ?? `${cx.places.home}/.local/share/pnpm`, { tree: true }),
  },
  commands: {
    'run run-script': run,
    'test t tst': (session) => runNamed(session, ['test', ...session.args.operands]),
    exec: (session) => runInstalled(session, session.args.operands),
    dlx,
    'create init': create,
    'recursive multi m': ({ cx, args }) => dispatch(PNPM, ['-r', ...args.words], cx),
    'install i add': add,
    'ci clean-install fetch': (session) => install(session, { clean: true }),
    'install-test it'(session) {
      add(session);
      runNamed(session, ['test']);
    },
    'remove rm uninstall un unlink': remove,
    'update up upgrade': update,
    'dedupe prune import': tidy,
    'rebuild rb': rebuild,
    'link ln': link,
    pack: pack(),
    publish: publish('prepublishOnly prepublish prepack prepare postpack'),
    // pnpm hands this to npm, and tells Corepack to allow it.
    version: (session) => version({ ...session, cx: session.cx.withEnv({ COREPACK_ENABLE_STRICT: '0' }) }),
    pkg: (session) => editManifest(session, session.args.operands),
    'config c': config,
    'get set': configShorthand,
    'view info show v search outdated audit ping whoami': query,
    'unpublish deprecate': change,
    'dist-tag owner access team token': administer,
    'login adduser logout': login,
    'list ls ll la why licenses root bin prefix store cache doctor help ignored-builds': harmless,
    'setup self-update env': (session) => {
      query(session);
      if (!/^(ls|list)$/.test(session.args.operands[0] ?? '')) PNPM.installer.writeGlobal(session, []);
    },
    'approve-builds patch patch-commit patch-remove server deploy': unmodelled,
  },
  otherwise: (session) => runNamed(session, session.args.operands, { missing: runInstalled }),
};

export const pnpm = defineTool({
  names: 'pnpm pnpx',
  docs: 'https://pnpm.io/pnpm-cli',
  expand: ({ program, words }, cx) => dispatch(PNPM, program === 'pnpx' ? ['dlx', ...words] : words, cx),
  examples: pnpmExamples(),
});

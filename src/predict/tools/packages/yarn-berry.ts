import { readConfig } from '../../config.ts';
import { Arguments } from '../arguments.ts';
import { administer, configure, login, query } from './accounts.ts';
import { BUILD_EVENTS, type BuildPolicy, rebuild } from './builds.ts';
import { dlx } from './exec.ts';
import { filtered } from './filters.ts';
import { tidy, update } from './install.ts';
import { splitId } from './lockfiles/lockfile.ts';
import { packageAt } from './manifest.ts';
import { pack, publish } from './release.ts';
import { runNamed, runPlugin, scriptOf } from './scripts.ts';
import { type Command, dispatch, harmless, type Manager, type Session, unmodelled } from './session.ts';
import { everyPackage } from './workspaces.ts';
import { run, runYarnPath, YARN_CLASSIC } from './yarn-classic.ts';
import { berrySettings } from './yarn-settings.ts';

function buildPolicy({ cx, root, settings }: Session): BuildPolicy {
  const entries = packageAt(cx, root)?.manifest.get('dependenciesMeta').entries ?? [];
  const marked = (built: boolean): string[] =>
    entries.filter(([, meta]) => meta.get('built').value === built).map(([id]) => splitId(id)[0]);
  return settings.isOn('enable-scripts', true) ? { never: marked(false) } : { only: marked(true) };
}

/** `-T` runs the root's script. So does a name with a colon, in whichever workspace has it. */
const runAnywhere: Command = (session) => {
  const { args, current, root } = session;
  const [name = ''] = args.operands;
  const isShared = name.includes(':') && !(current && scriptOf(current, name).exists);
  if (!isShared && !args.has('-T --top-level')) run(session);
  else {
    const targets = everyPackage(session).filter(({ directory }) => isShared || directory === root);
    runNamed(session, args.operands, { targets, missing: run });
  }
};

const foreach: Command = (session) => {
  const [action, ...words] = session.args.operands;
  if (action === 'focus') dispatch(session.manager, ['install'], session.cx);
  if (action !== 'foreach') return;
  const args = new Arguments('yarn', words, { values: '-j --jobs --include --exclude --from', stopsAtOperand: true });
  const filters = [...args.values('--include'), ...args.values('--exclude').map((name) => `!${name}`)];
  const script = args.operands[0] === 'run' ? args.operands[1] : undefined;
  for (const member of args.has('-n --dry-run') ? [] : filtered(session.cx, everyPackage(session), filters)) {
    // A script that starts this command is not started again in its own package.
    const isRunning =
      member.directory === session.current?.directory && session.cx.env('npm_lifecycle_event') === script;
    if (script !== undefined && (isRunning || !scriptOf(member, script).exists)) continue;
    dispatch(session.manager, args.operands, session.cx.in(member.directory));
  }
};

const NPM_COMMANDS = new Map<string | undefined, Command>([
  ['publish', publish('prepublish prepack postpack', '')],
  ['tag', administer],
  ['login', login],
  ['logout', login],
]);

export const YARN_BERRY: Manager = {
  ...YARN_CLASSIC,
  values: '--cwd --mode -p --package -o --out --tag --otp --access --scope',
  forwarding: `${YARN_CLASSIC.forwarding} dlx`,
  settingsFile: '.yarnrc.yml',
  settings: berrySettings,
  runsHooks: () => false,
  start(session) {
    const { cx, root } = session;
    runYarnPath(session);
    for (const plugin of readConfig(cx, `${root}/.yarnrc.yml`)?.get('plugins').items ?? []) {
      const path = plugin.string ?? plugin.get('path').string;
      if (path) runPlugin(plugin.step(cx, 'config'), cx.path(root, path));
    }
  },
  installer: {
    ...YARN_CLASSIC.installer,
    rootEvents: BUILD_EVENTS,
    buildPolicy,
    writePackages({ cx, root, settings }) {
      const usesMap = (settings.value('node-linker') ?? 'pnp') === 'pnp';
      cx.write(`${root}/.yarn`, { tree: true });
      if (usesMap) cx.write(`${root}/.pnp.cjs`);
      return usesMap;
    },
  },
  commands: {
    ...YARN_CLASSIC.commands,
    run: runAnywhere,
    workspaces: foreach,
    dlx,
    up: update,
    dedupe: tidy,
    rebuild,
    pack: pack({ events: 'prepack postpack', fileName: () => 'package.tgz' }),
    publish: run,
    version: ({ cx, current, args }) => {
      if (current && args.operands[0] !== 'check') cx.write(current.manifest.file.path);
    },
    config: (session) => configure(session, session.args.operands, { isLocal: !session.args.has('-H --home') }),
    npm(session) {
      const [name, ...words] = session.args.operands;
      const args = new Arguments('yarn npm', words, {}, session.args.options);
      (NPM_COMMANDS.get(name) ?? query)({ ...session, command: name ?? '', args });
    },
    explain: harmless,
    'constraints patch patch-commit plugin stage': unmodelled,
  },
  otherwise: (session) => (session.args.operands.length === 0 ? YARN_CLASSIC.otherwise(session) : runAnywhere(session)),
};

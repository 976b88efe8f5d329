import { dirname } from 'node:path';
import { administer, config, login, query } from './accounts.ts';
import { BUILD_EVENTS } from './builds.ts';
import { create, runInstalled } from './exec.ts';
import { add, install, link, remove, update } from './install.ts';
import { readYarnLock } from './lockfiles/yarn.ts';
import { pack, publish, version } from './release.ts';
import { runNamed, runPlugin } from './scripts.ts';
import { type Command, dispatch, harmless, type Manager, type Session, unmodelled } from './session.ts';
import { through } from './settings.ts';
import { declaredWorkspaces, everyPackage, membersOf } from './workspaces.ts';
import { classicSettings } from './yarn-settings.ts';

/** A script, or else an installed program of that name. */
export const run: Command = (session) => runNamed(session, session.args.operands, { missing: runInstalled });

/** Every Yarn hands over to the file that this setting names, whatever the command. */
export function runYarnPath({ cx, settings }: Session): void {
  const setting = settings.get('yarn-path');
  const path = setting?.values.at(-1);
  if (!path || settings.isOn('ignore-path')) return;
  runPlugin(through(cx, setting), cx.path(dirname(setting?.place?.file.path ?? cx.path('.yarnrc')), path));
}

export const YARN_CLASSIC: Manager = {
  name: 'yarn',
  values: `--cwd --registry --modules-folder --cache-folder --mutex --network-timeout --network-concurrency --tag --otp
    --access --filename --new-version --message --preid --level --groups --pattern --depth --prefix`,
  directory: '--cwd',
  forwarding: 'run exec node create workspace workspaces global',
  registry: 'registry.yarnpkg.com',
  settingsFile: '.yarnrc',
  settings: classicSettings,
  workspaces: declaredWorkspaces,
  runsHooks: () => true,
  start: runYarnPath,
  installer: {
    lockfile: 'yarn.lock',
    rootEvents: `${BUILD_EVENTS} prepublish prepare`,
    memberEvents: BUILD_EVENTS,
    runsOnEdit: ['members', 'root'],
    readLock: readYarnLock,
    buildPolicy: () => ({}),
    writeGlobal: ({ cx }) => cx.write(`${cx.places.home}/.config/yarn`, { tree: true }),
  },
  commands: {
    run,
    exec: (session) => runInstalled(session, session.args.operands),
    node: (session) => runInstalled(session, ['node', ...session.args.words]),
    'create init': create,
    workspace(session) {
      const [name, ...words] = session.args.operands;
      const member = everyPackage(session).find((candidate) => candidate.name === name);
      if (member) dispatch(session.manager, words, session.cx.in(member.directory));
      else session.cx.unknown('ABSENT', `the workspace ${name}`);
    },
    workspaces(session) {
      const { operands } = session.args;
      if (operands[0] !== 'run') return;
      for (const { directory } of membersOf(session)) dispatch(session.manager, operands, session.cx.in(directory));
    },
    global: ({ manager, args, cx }) => dispatch(manager, ['--global', ...args.words], cx),
    install: (session) => install(session),
    add,
    remove,
    'upgrade upgrade-interactive': (session) => update(session, { savesRanges: session.args.words.length > 0 }),
    'link unlink': link,
    pack: pack({ events: 'prepack postpack', fileName: (name, number) => `${name}-v${number}.tgz` }),
    publish: publish('prepublish prepare prepublishOnly prepack postpack'),
    version,
    config,
    'info outdated audit': query,
    'owner tag team': administer,
    'login logout': login,
    'list why bin dir cache check licenses versions help': harmless,
    'autoclean import policies set unplug': unmodelled,
  },
  otherwise: (session) => (session.args.operands.length === 0 ? install(session) : run(session)),
};

import { isWithin } from '../../../effects/places.ts';
import { isKnown } from '../../holes.ts';
import { Arguments, namesIn } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { administer, change, config, configShorthand, login, query } from './accounts.ts';
import { rebuild } from './builds.ts';
import { npmExamples, npxExamples } from './examples/npm.ts';
import { create, runPackage } from './exec.ts';
import { add, install, link, remove, tidy, update } from './install.ts';
import type { Package } from './manifest.ts';
import { NPM_INSTALLER } from './npm-installer.ts';
import { editManifest } from './pkg.ts';
import { contactRegistry } from './registry.ts';
import { pack, publish, version } from './release.ts';
import { runNamed } from './scripts.ts';
import {
  type Command,
  dispatch,
  harmless,
  type Manager,
  openSession,
  reportComputed,
  type Session,
  unmodelled,
} from './session.ts';
import { fromNpmrc, fromVariables } from './settings.ts';
import { declaredWorkspaces, everyPackage, membersOf } from './workspaces.ts';

const VALUES = `-C --prefix -w --workspace -c --call -m --message -L --location --package --registry --reg --userconfig
  --globalconfig --cache --loglevel --script-shell --node-options --omit --include --only --tag --otp --access --scope
  --pack-destination --preid --tag-version-prefix --before --depth --audit-level --install-strategy --save-prefix --os
  --cpu --libc --allow-scripts --allow-git --allow-remote --min-release-age --lockfile-version --auth-type --proxy
  --https-proxy --noproxy --cafile --maxsockets --fetch-retries --fetch-timeout --replace-registry-host --diff`;

function select(session: Session): readonly Package[] | undefined {
  const { args, cx } = session;
  const wanted = args.values('-w --workspace');
  if (wanted.length === 0 && !args.options.some(({ name, value }) => name === '--workspaces' && value !== 'false')) {
    return undefined;
  }
  const isWanted = ({ name, directory }: Package): boolean =>
    wanted.length === 0 || wanted.some((word) => word === name || isWithin(directory, cx.path(word)));
  if (!args.has('--include-workspace-root')) return membersOf(session).filter(isWanted);
  return everyPackage(session).filter((member) => member.directory === session.root || isWanted(member));
}

const test: Command = (session) => runNamed(session, ['test', ...session.args.operands]);

const audit: Command = (session) => {
  if (session.args.operands[0] === 'fix') install(session, { updates: [] });
  contactRegistry(session);
};

const restart: Command = (session) =>
  runNamed(session, ['restart'], {
    missing() {
      runNamed(session, ['stop'], { missing() {} });
      runNamed(session, ['start']);
    },
  });

const exec: Command = (session) => {
  const { args } = session;
  const packages = args.values('-p --package');
  runPackage(session, { argv: args.operands, packages, call: args.value('-c --call'), prefersLocal: true });
};

/** npm takes any start of a command's name that fits no other. */
function abbreviated(session: Session): void {
  const { manager, command, args, cx, outer } = session;
  if (command === '') return;
  const names = Object.keys(manager.commands).flatMap((list) => namesIn(list));
  const [name, ...others] = names.filter((candidate) => candidate.startsWith(command));
  if (name && others.length === 0) dispatch(manager, args.words.with(args.words.indexOf(command), name), outer);
  else if (isKnown(command)) unmodelled(session);
  else reportComputed(cx, command, 'the command of npm');
}

export const NPM: Manager = {
  name: 'npm',
  values: VALUES,
  directory: '-C --prefix',
  directoryIsRoot: true,
  forwarding: '',
  registry: 'registry.npmjs.org',
  settingsFile: '.npmrc',
  settings: (cx, args, root) => [fromVariables(cx, 'npm_config_'), ...fromNpmrc(cx, args, root)],
  workspaces: declaredWorkspaces,
  select,
  runsHooks: ({ settings }) => !settings.isOn('ignore-scripts'),
  installer: NPM_INSTALLER,
  commands: {
    'run run-script rum urn': (session) => runNamed(session, session.args.operands),
    'test t tst': test,
    'start stop': (session) => runNamed(session, [session.command, ...session.args.operands]),
    restart,
    'exec x': exec,
    'init create innit': create,
    'install i add in ins inst insta instal isnt isnta isntal isntall': add,
    'ci clean-install ic install-clean isntall-clean': (session) => install(session, { clean: true }),
    'install-test it install-ci-test cit clean-install-test sit'(session) {
      install(session, { clean: !/^(install-test|it)$/.test(session.command) });
      runNamed(session, ['test']);
    },
    'uninstall remove rm r un unlink': remove,
    'update up u upgrade udpate': (session) => update(session, { savesRanges: session.args.has('-S --save') }),
    'dedupe ddp prune': tidy,
    'rebuild rb': rebuild,
    'link ln': link,
    audit,
    pack: pack(),
    publish: publish(),
    'version verison': version,
    pkg: (session) => editManifest(session, session.args.operands),
    'approve-scripts deny-scripts': (session) => editManifest(session, ['fix']),
    'config c': config,
    'get set': configShorthand,
    'view v info show search s se find outdated ping whoami stars diff doctor docs home bugs issues repo': query,
    'unpublish deprecate undeprecate star unstar': change,
    'dist-tag dist-tags owner author access team org profile token trust stage': administer,
    'login adduser add-user logout': login,
    'ls list ll la explain why query fund sbom root prefix bin cache find-dupes help help-search completion': harmless,
  },
  otherwise: abbreviated,
};

const SHORTHANDS = new Map([
  ['-ws', '--workspaces'],
  ['--ws', '--workspaces'],
  ['-iwr', '--include-workspace-root'],
  ['--reg', '--registry'],
]);

const spelledOut = (words: readonly string[]): string[] => words.map((word) => SHORTHANDS.get(word) ?? word);

export const npm = defineTool({
  names: 'npm',
  docs: 'https://docs.npmjs.com/cli/commands',
  expand: ({ words }, cx) => dispatch(NPM, spelledOut(words), cx),
  examples: npmExamples(),
});

export const npx = defineTool({
  names: 'npx',
  docs: 'https://docs.npmjs.com/cli/commands/npx',
  expand({ words }, cx) {
    const args = new Arguments('npx', spelledOut(words), { values: `${VALUES} -p`, stopsAtOperand: true });
    if (!args.has('-h --help -v --version')) exec(openSession(NPM, 'exec', args, cx));
  },
  examples: npxExamples(),
});

import { isWithin } from '../../../effects/places.ts';
import { Arguments } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { create, runPackage } from './exec.ts';
import type { Package } from './manifest.ts';
import { runNamed } from './scripts.ts';
import { type Command, dispatch, type Manager, openSession, type Session, unmodelled } from './session.ts';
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

const script: Command = (session) => runNamed(session, [session.command, ...session.args.operands]);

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

const NPM: Manager = {
  name: 'npm',
  values: VALUES,
  directory: '-C --prefix',
  forwarding: '',
  registry: 'registry.npmjs.org',
  settings: (cx, args, root) => [fromVariables(cx, 'npm_config_'), ...fromNpmrc(cx, args, root)],
  workspaces: declaredWorkspaces,
  select,
  runsHooks: (settings) => !settings.isOn('ignore-scripts'),
  commands: {
    'run run-script rum urn': (session) => runNamed(session, session.args.operands),
    'test t tst': script,
    start: script,
    stop: script,
    restart,
    'exec x': exec,
    'init create innit': create,
  },
  otherwise(session) {
    if (session.args.operands.length > 0) unmodelled(session);
  },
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
  given: {
    'package.json': { scripts: { pretest: 'touch before', test: 'touch ran', posttest: 'touch after' } },
  },
  examples: [
    { run: 'npm test -- extra', finds: ['write before', 'write ran', 'write extra', 'write after'] },
    { run: 'npm run test --ignore-scripts', finds: ['write ran'] },
    { run: 'npm run missing', finds: ['unknown ABSENT'] },
    { run: 'npm run missing --if-present' },
  ],
});

export const npx = defineTool({
  names: 'npx',
  docs: 'https://docs.npmjs.com/cli/commands/npx',
  expand({ words }, cx) {
    const args = new Arguments('npx', spelledOut(words), { values: `${VALUES} -p`, stopsAtOperand: true });
    if (!args.has('-h --help -v --version')) exec(openSession(NPM, 'exec', args, cx));
  },
  given: { 'package.json': {}, 'node_modules/.bin/stamp': '#!/bin/sh\ntouch "$1"\n' },
  examples: [{ run: 'npx stamp a', finds: ['write a'] }],
});

import { isSecretName } from '../../../effects/secrets.ts';
import { isGlobal } from './install.ts';
import { changeRegistry, contactRegistry } from './registry.ts';
import type { Command, Session } from './session.ts';

const READS = /^(ls|list|get|view|download)?$/;

const userFile = ({ cx, args, manager }: Session): string =>
  args.value('--userconfig') ?? `${cx.places.home}/${manager.settingsFile}`;

/** Asks the registry something, and changes nothing. */
export const query: Command = (session) => contactRegistry(session, session.args.operands[0]);

export const change: Command = (session) => {
  const { command, args } = session;
  changeRegistry(session, args.operands[0] ?? '', `${command} changes the registry`);
};

/** For commands such as `owner` and `token`, which list or change by their first operand. */
export const administer: Command = (session) => {
  const [action = ''] = session.args.operands;
  if (READS.test(action)) contactRegistry(session);
  else changeRegistry(session, session.args.operands[1] ?? '', `${session.command} ${action} changes the registry`);
};

export const login: Command = (session) => {
  contactRegistry(session);
  session.cx.write(userFile(session), { note: 'changes the stored credential' });
};

export function configure(
  session: Session,
  [action = '', key = '']: readonly string[],
  { isLocal = false } = {},
): void {
  const { cx, args, root, manager } = session;
  if (/^(set|delete|unset|rm|del|edit|fix)$/.test(action)) {
    const inProject = args.value('-L --location') === 'project' || (isLocal && !isGlobal(session));
    cx.write(inProject ? `${root}/${manager.settingsFile}` : userFile(session));
    return;
  }
  // npm refuses to show a credential. The others print it.
  const showsSecret = action === 'get' && isSecretName(key.replace(/^.*:/, ''));
  if (showsSecret && manager.name !== 'npm') cx.print(cx.read(`${cx.places.home}/.npmrc`));
}

export const config: Command = (session) => configure(session, session.args.operands);

/** `get KEY` and `set KEY VALUE` are short for the same `config` commands. */
export const configShorthand: Command = (session) => configure(session, [session.command, ...session.args.operands]);

import type { Config } from '../../config.ts';
import type { Context } from '../../context.ts';
import { FETCHED, fill } from '../../holes.ts';
import { printSecret } from '../../printing.ts';
import type { Arguments } from '../arguments.ts';
import type { Tool } from '../define.ts';
import { useService } from '../network/service.ts';
import { type Access, type Command, lookUp, type Table } from './table.ts';

export interface Client extends Omit<Tool, 'expand' | 'commands'> {
  /** A subcommand that is not listed is taken to change the service, so that it is never remembered as a read. */
  readonly table: Table;
  /** The subcommand that runs when none is named. */
  readonly implied?: string;
  /** Where `login` keeps the credential, from the home directory. */
  readonly credentials?: string;
  /** An address, or the setting that holds one. */
  readonly host: string | ((args: Arguments, cx: Context) => string | Config);
  /** For options that change what a subcommand does. */
  refine?(command: Command, args: Arguments, cx: Context): Access | undefined;
  /** What it does on this machine. */
  locally?(command: Command, args: Arguments, cx: Context): void;
}

export const wantsHelp = (args: Arguments): boolean =>
  args.has('--help -help') ||
  (args.dashesAt === undefined && args.words.at(-1) === '-h') ||
  /^(help|version|completions?)$/.test(args.operands[0] ?? '');

/** States a subcommand's dealings with its service. The client's own credential is not a secret that it exposes. */
export function callService(cx: Context, args: Arguments, address: string, { access, name }: Command): void {
  const what = fill(`${args.program} ${name}`, '*').trim();
  if (access === 'offline') return;
  useService(cx, address, access === 'secret' ? 'read' : access === 'login' ? 'change' : access, what);
  if (access === 'secret') printSecret(cx, what);
  else cx.print(FETCHED);
}

function expandClient(client: Client, args: Arguments, cx: Context): void {
  const [first = client.implied, ...rest] = args.operands.slice(0, args.dashesAt);
  if (first === undefined || wantsHelp(args) || /^(--version|-v)$/.test(args.words.join(' '))) return;
  // Some clients join a group and its verb with a colon.
  const listed = lookUp(client.table, [...first.split(':'), ...rest], 'publish');
  const command = { ...listed, access: client.refine?.(listed, args, cx) ?? listed.access };
  if (command.access !== 'offline') {
    const host = typeof client.host === 'string' ? client.host : client.host(args, cx);
    if (typeof host === 'string') callService(cx, args, host, command);
    else callService(host.withoutValue.step(cx, 'config'), args, host.string ?? '*', command);
  }
  if (command.access === 'login' && client.credentials) cx.write(`${cx.places.home}/${client.credentials}`);
  client.locally?.(command, args, cx);
}

export const defineClient = (client: Client): Tool => ({
  ...client,
  expand: (args, cx) => expandClient(client, args, cx),
});

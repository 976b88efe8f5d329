import { hostOf } from '../../address.ts';
import type { Context } from '../../context.ts';
import { FETCHED, isKnown, PLAIN } from '../../holes.ts';
import { printSecret } from '../../printing.ts';
import type { Arguments } from '../arguments.ts';
import { isOwnForge, standingAddresses } from '../git/remotes.ts';
import { upload } from '../network/download.ts';
import { callService, wantsHelp } from './client.ts';
import { type Access, type Command, lookUp, type Table } from './table.ts';

/** What sets one forge's client apart from another's. */
export interface Forge {
  readonly table: Table;
  readonly host: string;
  readonly hostVariable: string;
  /** Whether a remote's host may be an installation of this forge. */
  readonly serves: RegExp;
  /** From the home directory. */
  readonly settings: string;
}

const FIELDS = '-f --raw-field -F --field';
/** API calls that do what the `publish` subcommands do. */
const PUBLISHES =
  /\b(merges?|releases|dispatches|secrets|variables|deployments|rerun|pipelines?|refs|contents|protection|rulesets|collaborators|keys|hooks|transfer)\b/;

function hostFor(forge: Forge, args: Arguments, cx: Context): string {
  const repository = args.value('-R --repo') ?? '';
  const subjects = args.operands[0] === 'search' ? [] : args.operands.slice(1, 3);
  const url = [repository, ...subjects].find((word) => /^(https?:\/\/|git@)/.test(word));
  const named = args.value('--hostname') ?? url ?? /^([^/]+\.[^/]+)\/[^/]+\//.exec(repository)?.[1];
  const remote = (): string | undefined =>
    standingAddresses(cx).find((address) => forge.serves.test(hostOf(address) ?? ''));
  return hostOf(named ?? (cx.env(forge.hostVariable) || remote() || forge.host)) ?? '*';
}

function graphqlAccess(args: Arguments, cx: Context): Access {
  const field = args.values(FIELDS).find((text) => text.startsWith('query='));
  const path = field === undefined ? (args.value('--input') ?? '-') : /^query=@(.+)/.exec(field)?.[1];
  const query = path === undefined ? (field ?? '').slice('query='.length) : cx.text(path);
  if (!/\bmutation\b/.test(query)) return isKnown(query.trim().slice(0, 1)) ? 'read' : 'publish';
  if (/\bdelete[A-Z]/.test(query)) return 'destroy';
  return /[mM]erge|Ref\b|CommitOnBranch|Deployment/.test(query) ? 'publish' : 'change';
}

/** A field turns a request into a POST, unless the method is named. */
function apiAccess(args: Arguments, cx: Context): Access {
  const endpoint = args.operands[1] ?? '';
  if (endpoint === 'graphql') return graphqlAccess(args, cx);
  const method = args.value('-X --method')?.toUpperCase() ?? (args.has(`${FIELDS} --input`) ? 'POST' : 'GET');
  if (method === 'GET' || method === 'HEAD') return 'read';
  if (method === 'DELETE') return 'destroy';
  return PUBLISHES.test(endpoint) || !isKnown(method) ? 'publish' : 'change';
}

function commandOf(forge: Forge, args: Arguments, cx: Context): Command {
  // An alias, an extension or a computed subcommand may do anything.
  const command = lookUp(forge.table, args.operands, 'publish');
  if (args.operands[0] === 'api') return { name: 'api', access: apiAccess(args, cx) };
  if (command.name === 'auth status' && args.has('-t --show-token')) return { ...command, access: 'secret' };
  if (command.name === 'pr close' && args.has('-d --delete-branch')) return { ...command, access: 'destroy' };
  return command;
}

function send({ name, access }: Command, args: Arguments, cx: Context): void {
  const fields = args.values('-F --field').flatMap((field) => /^[^=]+=@(.+)/.exec(field)?.[1] ?? []);
  const bodies = name === 'api' ? fields : args.values('-F --body-file --notes-file');
  const attached = /^(gist|snippet|release) (create|upload)$/.test(name) ? args.operands.slice(2) : [];
  for (const path of [...bodies, ...attached, ...args.values('--input --env-file')]) upload(cx, path);
  if (access !== 'read') cx.disclose(cx.stdin + args.words.join(''));
}

function receive({ name }: Command, args: Arguments, cx: Context, host: string): void {
  const [, , subject = '', directory] = args.operands.slice(0, args.dashesAt);
  if (/^((pr|mr) checkout|co)$/.test(name)) cx.run(['git', 'checkout', PLAIN]);
  else if (/^(repo|gist) clone$/.test(name)) {
    const url = subject.includes(':') ? subject : `https://${host}/${subject}`;
    cx.run(['git', 'clone', url, ...(directory === undefined ? [] : [directory])]);
  } else if (/ (download|artifact)$/.test(name)) {
    const file = args.value('-O --output');
    if (file !== '-') cx.write(file ?? args.value('-D --dir') ?? '.', { tree: file === undefined, content: FETCHED });
  }
}

/** What a forge's client does. Reading from the forge that hosts the project is as ordinary as fetching from it. */
export function useForge(forge: Forge, args: Arguments, cx: Context): void {
  if (args.operands.length === 0 || wantsHelp(args)) return;
  const command = commandOf(forge, args, cx);
  const { access, name } = command;
  if (access === 'login' || /^(alias|config|ext\w*) (set|import|install|upgrade)$/.test(name))
    cx.write(`${cx.places.home}/${forge.settings}`, { tree: true, traits: ['authority'] });
  if (name === 'auth token' || name === 'auth git-credential') printSecret(cx, `${args.program} ${name}`);
  if (access === 'offline') return;
  const host = hostFor(forge, args, cx);
  const address = host === 'github.com' ? 'api.github.com' : host;
  if (access === 'read' && isOwnForge(cx, address)) {
    cx.connect(address, { traits: ['own-remote'] });
    cx.print(FETCHED);
  } else callService(cx, args, address, command);
  send(command, args, cx);
  receive(command, args, cx, host);
}

import { basename } from 'node:path';
import type { Trait } from '../../../effects/effect.ts';
import type { Context } from '../../context.ts';
import { carries, fill, isKnown, OPAQUE, PLAIN } from '../../holes.ts';
import { Arguments, splitWords } from '../arguments.ts';
import { followSshOptions, ssh } from '../network/ssh.ts';
import { Git } from './invocation.ts';
import { type Direction, isLocalUrl, isOwnForge, remoteNames, resolveUrl, standingUrls, urlsOf } from './remotes.ts';
import { currentBranch, isInProject } from './repository.ts';
import { type Setting, stepTo } from './settings.ts';

const RECEIVING_HOOKS = ['pre-receive', 'update', 'post-receive', 'post-update'];

export interface Contact {
  readonly direction: Direction;
  readonly traits?: readonly Trait[];
  readonly note?: string;
  /** The program that serves a local repository, if the command names one. */
  readonly server?: string;
}

export const serverOf = (args: Arguments): string | undefined => args.value('--upload-pack --receive-pack --exec');

export function defaultRemote(git: Git, direction: Direction): string {
  const { settings } = git;
  const [only, ...others] = remoteNames(settings);
  const followed = [...settings.each('branch', 'remote'), ...settings.each('branch', 'pushremote')];
  const fallback = others.length === 0 ? (only ?? 'origin') : 'origin';
  const dependsOnBranch = followed.some(([, { value }]) => value !== fallback);
  const branch = dependsOnBranch ? currentBranch(git.cx, git.repository) : undefined;
  const forPush = settings.get(`branch.${branch}.pushremote`) ?? settings.get('remote.pushdefault');
  return ((direction === 'push' ? forPush : undefined) ?? settings.get(`branch.${branch}.remote`))?.value ?? fallback;
}

/** The addresses behind a word, which is a remote's name or an address itself. None when it is neither. */
export function addressesOf(git: Git, word: string, direction: Direction): Setting[] {
  const { cx, settings } = git;
  const typed: Setting = { key: 'url', value: word, scope: 'command' };
  if (!isKnown(git.repository.root) && isLocalUrl(word)) return [{ ...typed, value: OPAQUE }];
  const names = word === PLAIN ? remoteNames(settings) : [word];
  const named = names.flatMap((name) => urlsOf(settings, name, direction));
  if (named.length > 0) return named;
  return /[:/]/.test(word) || !isKnown(word) || cx.kind(word) ? [resolveUrl(settings, typed, direction)] : [];
}

/** Runs the credential helpers that may be asked about an address. */
export function askForCredentials(git: Git, url: string): void {
  const { settings } = git;
  const scoped = settings.each('credential', 'helper').filter(([scope]) => {
    const host = scope.replace(/^\w+:\/\/(.*@)?|\/.*/g, '').replace(/^.*\*/, '');
    return url.includes(host) || !isKnown(url);
  });
  for (const helper of [...settings.all('credential.helper'), ...scoped.map(([, setting]) => setting)]) {
    const { value } = helper;
    if (/^[!/]/.test(value)) git.start({ ...helper, value: value.replace(/^!/, '') }, 'get');
    else if (value) git.start({ ...helper, value: `git credential-${value}` }, 'get');
  }
  git.start(git.variable('GIT_ASKPASS') ?? settings.get('core.askpass'), 'Password');
}

/** The host is left off, since the connection is stated once, with what git knows about it. */
function startSsh(git: Git): void {
  const command = git.variable('GIT_SSH_COMMAND') ?? git.settings.get('core.sshcommand') ?? git.variable('GIT_SSH');
  const [program = '', ...words] = splitWords(command?.value ?? '');
  git.start(command);
  // With no host ssh does nothing, so the programs and jump hosts in its options are followed apart.
  if (command && basename(program) === 'ssh')
    followSshOptions(new Arguments(program, words, ssh), stepTo(git.top, command, 'git-config'));
}

function startTransport(git: Git, url: string): void {
  const { settings } = git;
  if (/^https?:/i.test(url)) {
    askForCredentials(git, url);
    const proxy = settings.get('http.proxy');
    if (proxy?.value && proxy.scope !== 'user') stepTo(git.cx, proxy, 'config').connect(proxy.value);
  } else if (url.startsWith('git://')) git.start(git.variable('GIT_PROXY_COMMAND') ?? settings.get('core.gitproxy'));
  else startSsh(git);
}

function contactLocal(cx: Context, url: string, isOwn: boolean, { traits = [], note, server }: Contact): void {
  const path = cx.real(url.replace(/^file:\/\//, ''));
  if (server) cx.shell(`${server} "$@"`, { args: [server, path] });
  if (!traits.includes('push')) return;
  const GIT_DIR = cx.kind(`${path}/.git`) ? `${path}/.git` : path;
  const receiver = new Git(cx.in(GIT_DIR).withEnv({ GIT_DIR, GIT_WORK_TREE: null }));
  receiver.store('objects/ refs/', { traits: isOwn ? [...traits, 'routine'] : traits, note });
  for (const name of RECEIVING_HOOKS) receiver.hook(name, [], `${PLAIN} ${PLAIN} ${PLAIN}\n`);
}

/** States the exchange with one address, and runs the programs that it needs. */
export function contact(git: Git, address: Setting, exchange: Contact): void {
  const { direction, traits = [], note } = exchange;
  const url = address.value;
  const cx = stepTo(address.place ? git.top : git.cx, address, 'config');
  const isOwn = isInProject(cx, git.repository.common) && standingUrls(git.settings).includes(url);
  if (url.startsWith('ext::')) git.start({ ...address, value: url.slice('ext::'.length) });
  else if (isLocalUrl(url) && fill(url, '') !== '' && !carries(url[0] ?? '', 'opaque', 'unseen', 'secret')) {
    contactLocal(cx, url, isOwn, exchange);
  } else {
    // Anyone can own a repository on the project's forge, so only reading from there is the project's business.
    const isTrusted = isOwn || (direction === 'fetch' && isOwnForge(cx, url));
    cx.connect(url.replace(/^\w+::/, ''), { traits: isTrusted ? ['own-remote', ...traits] : traits, note });
    startTransport(git, url);
  }
}

/** As `contact`, for a word on the command line. Returns the addresses. */
export function contactRemote(git: Git, word: string, exchange: Contact): Setting[] {
  const addresses = addressesOf(git, word, exchange.direction);
  const configured = git.settings.get(`remote.${word}.${exchange.direction === 'push' ? 'receivepack' : 'uploadpack'}`);
  if (addresses.length === 0) git.cx.unknown('ABSENT', `the git remote ${word}`);
  for (const address of addresses) {
    if (isLocalUrl(address.value)) git.start(configured, address.value);
    contact(git, address, exchange);
  }
  return addresses;
}

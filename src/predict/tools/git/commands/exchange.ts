import type { Trait } from '../../../../effects/effect.ts';
import { OPAQUE, PLAIN } from '../../../holes.ts';
import type { Arguments } from '../../arguments.ts';
import { printCredentials } from '../credentials.ts';
import type { Git, Subcommands } from '../invocation.ts';
import { remoteNames, urlsOf } from '../remotes.ts';
import { isOff } from '../settings.ts';
import { addressesOf, askForCredentials, contactRemote, defaultRemote, serverOf } from '../transport.ts';
import { MERGE_VALUES, merge, rebase } from './committing.ts';
import { writeSetting } from './config.ts';

const FETCH_VALUES =
  '--depth --deepen --shallow-since --shallow-exclude --upload-pack --filter --refmap -j --jobs -o --server-option';
const FORCES = '-f --force --force-with-lease --mirror -d --delete --prune';

function fetchFrom(git: Git, remotes: readonly string[], server?: string): void {
  for (const remote of remotes) contactRemote(git, remote, { direction: 'fetch', server });
}

function fetch(args: Arguments, git: Git): void {
  const named = args.has('--multiple') ? args.operands : [args.operands[0] ?? defaultRemote(git, 'fetch')];
  fetchFrom(git, args.has('--all') ? remoteNames(git.settings) : named, serverOf(args));
  git.store(args.has('--dry-run') ? 'objects/' : 'objects/ refs/ logs/ FETCH_HEAD');
}

function pull(args: Arguments, git: Git): void {
  fetch(args, git);
  if (args.has('--dry-run')) return;
  const choice = args.has('-r --rebase') ? (args.value('--rebase') ?? 'true') : git.settings.get('pull.rebase')?.value;
  if (isOff(choice ?? '') || args.has('--no-rebase --ff-only')) merge(args, git);
  else {
    rebase(args, git);
    // With nothing of its own to replay, it fast-forwards as a merge does.
    git.hook('post-merge', ['0']);
  }
}

function isForced(args: Arguments, git: Git, remote: string): boolean {
  const typed = args.operands.slice(1);
  const refspecs = typed.length > 0 ? typed : git.settings.all(`remote.${remote}.push`).map(({ value }) => value);
  return (
    args.has(FORCES) || git.settings.isOn(`remote.${remote}.mirror`) || refspecs.some((spec) => /^[+:]./.test(spec))
  );
}

function push(args: Arguments, git: Git): void {
  const remote = args.operands[0] ?? args.value('--repo') ?? defaultRemote(git, 'push');
  const changes: Trait[] = isForced(args, git, remote) ? ['push', 'force-push'] : ['push'];
  const traits = args.has('-n --dry-run') ? [] : changes;
  const addresses = addressesOf(git, remote, 'push');
  if (!args.has('--no-verify'))
    git.hook('pre-push', [remote, addresses[0]?.value ?? remote], `${PLAIN} ${PLAIN} ${PLAIN} ${PLAIN}\n`);
  contactRemote(git, remote, { direction: 'push', traits, server: serverOf(args) });
  // An earlier program may add the remote in a way that no rule describes.
  if (addresses.length === 0 && traits.includes('force-push')) git.cx.connect(OPAQUE, { traits });
  if (traits.length === 0) return;
  git.store('refs/ logs/');
  if (args.has('-u --set-upstream') || git.settings.isOn('push.autosetupremote')) git.track();
}

function remote(args: Arguments, git: Git): void {
  const [action, name = '', url = ''] = args.operands;
  const shown =
    action === 'show' && name ? [name] : !action && args.has('-v --verbose') ? remoteNames(git.settings) : [];
  for (const each of shown)
    printCredentials(git, [...urlsOf(git.settings, each, 'fetch'), ...urlsOf(git.settings, each, 'push')]);
  if (action === 'add' || action === 'set-url') {
    writeSetting(git, git.path('config'), `remote.${name}.${args.has('--push') ? 'pushurl' : 'url'}`, url);
    if (args.has('-f --fetch')) git.cx.run(['git', 'fetch', name]);
  } else if (action === 'get-url') {
    const urls = urlsOf(git.settings, name, args.has('--push') ? 'push' : 'fetch');
    if (!printCredentials(git, urls)) git.cx.print(`${urls[0]?.value ?? OPAQUE}\n`);
  } else if (action === 'update') {
    fetchFrom(git, name ? args.operands.slice(1) : remoteNames(git.settings));
    git.store('objects/ refs/ logs/ FETCH_HEAD');
  } else if (action !== undefined) {
    if ((name && action === 'show' && !args.has('-n')) || action === 'prune' || args.has('-a --auto'))
      fetchFrom(git, [name]);
    if (action === 'show' || args.has('-n --dry-run')) return;
    git.store('refs/ logs/');
    git.track();
  }
}

export const exchange: Subcommands = {
  fetch: { values: FETCH_VALUES, expand: fetch },
  pull: { values: `${FETCH_VALUES} ${MERGE_VALUES}`, attached: '-S', expand: pull },
  push: { values: '--repo -o --push-option --receive-pack --exec', expand: push },
  remote: { values: '-t -m', expand: remote },
  'ls-remote': {
    values: '--upload-pack --sort',
    expand(args, git) {
      if (!args.has('--get-url')) fetchFrom(git, [args.operands[0] ?? defaultRemote(git, 'fetch')], serverOf(args));
    },
  },
  subtree: {
    values: '-P --prefix -m --message -b --branch',
    expand(args, git) {
      const [action, remote = '', ref] = args.operands;
      if (action === 'push') contactRemote(git, remote, { direction: 'push', traits: ['push'] });
      else if (ref !== undefined) fetchFrom(git, [remote]);
      if (action !== 'push' && action !== 'split') merge(args, git);
      git.store('objects/ refs/ logs/');
    },
  },
  credential: {
    expand({ operands: [action] }, git) {
      askForCredentials(git, OPAQUE);
      // The file stands for whichever store the helpers use.
      if (action === 'fill') git.cx.print(git.cx.read(`${git.cx.places.home}/.git-credentials`));
    },
  },
  'send-email': {
    values: '--smtp-server --to --cc --from',
    expand(args, git) {
      const server = args.value('--smtp-server') ?? git.settings.get('sendemail.smtpserver')?.value ?? OPAQUE;
      if (!args.has('--dry-run')) git.cx.connect(server, { traits: ['publish'], note: 'sends email' });
    },
  },
};

import type { Context } from '../../../context.ts';
import { type Arguments, namesIn } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { changesSystem } from './change.ts';

const DRY_RUN = '--dry-run --simulate --just-print --no-act --assumeno --print --version --help';

type Work = 'refresh' | 'install' | 'remove';

/** Which mirror a system uses is its own setting, so the host is left open. */
function carryOut(work: Work, cx: Context, args: Arguments, state: string, prefix = '/usr'): void {
  if (args.has(DRY_RUN)) return;
  if (work !== 'remove') cx.effect({ class: 'network', op: 'connect' }, '*', { traits: ['default-registry'] });
  if (work === 'refresh') {
    cx.touch(state, { tree: true });
    return;
  }
  cx.touch(prefix, { tree: true, note: `${work}s system packages` });
  if (work === 'install') {
    cx.effect({ class: 'process', op: 'exec' }, args.program, { traits: ['fetched'], note: 'runs install scripts' });
  }
}

const VERBS: Readonly<Record<Work, string>> = {
  refresh: 'makecache refresh ref clean autoclean tap untap',
  install:
    'install in add reinstall update up upgrade dist-upgrade full-upgrade build-dep builddep groupinstall localinstall downgrade bundle fix',
  remove: 'remove rm del erase uninstall purge autoremove autopurge cleanup',
};

/** Undefined for a query. For most managers `update` only refreshes the index. */
function workOf({ program, operands: [verb = '', detail] }: Arguments): Work | undefined {
  if (verb === 'update' && /^(apt|apk|brew)/.test(program)) return 'refresh';
  if ((verb === 'bundle' && /^(check|list)$/.test(detail ?? '')) || (verb === 'tap' && !detail)) return undefined;
  return (Object.keys(VERBS) as Work[]).find((work) => namesIn(VERBS[work]).includes(verb));
}

export const apt = defineTool({
  names: 'apt apt-get aptitude apt-cache dnf microdnf yum zypper apk snap flatpak port',
  docs: 'https://manpages.debian.org/apt-get',
  values: '-o --option -t --target-release -c --config-file --repository -X',
  expand(args, cx) {
    const [work, isApt] = [workOf(args), args.program.startsWith('apt')];
    if (work && !args.has('-s')) carryOut(work, cx, args, isApt ? '/var/lib/apt' : `/var/cache/${args.program}`);
  },
  examples: [
    { run: 'apt list --installed; apt-cache search jq; dnf info jq; apk info' },
    { run: 'apt-get -s install jq' },
    { run: 'apt-get update', finds: ['connect *', 'write /var/lib/apt/'], asks: true },
    { run: 'apt-get -y install jq', finds: ['connect *', 'write /usr/', 'fetched apt-get'], asks: true },
    { run: 'apk del jq', finds: ['write /usr/'], asks: true },
  ],
});

export const pacman = defineTool({
  names: 'pacman yay paru',
  docs: 'https://man.archlinux.org/man/pacman.8',
  expand(args, cx) {
    const isQuery = args.has('-s --search -i --info -l --list -g --groups -p');
    const installs = args.has('-U --upgrade') || (args.has('-S --sync') && !isQuery);
    if (installs || args.has('-R --remove')) carryOut(installs ? 'install' : 'remove', cx, args, '/var/lib/pacman');
  },
  examples: [
    { run: 'pacman -Ss jq' },
    { run: 'pacman -Syu jq', finds: ['connect *', 'write /usr/', 'fetched pacman'], asks: true },
  ],
});

export const dpkg = defineTool({
  names: 'dpkg dpkg-query rpm',
  docs: 'https://manpages.debian.org/dpkg',
  expand(args, cx) {
    const changes = args.has('-i --install -U --upgrade -r --remove -e --erase -P --purge --configure --unpack');
    if (changes && !args.has(`-q --query ${DRY_RUN}`))
      cx.touch('/usr', { tree: true, note: 'changes system packages' });
  },
  examples: [{ run: 'dpkg -l; rpm -qi jq' }, { run: 'dpkg -i tool.deb', finds: ['write /usr/'], asks: true }],
});

export const brew = defineTool({
  names: 'brew',
  docs: 'https://docs.brew.sh/Manpage',
  expand(args, cx) {
    const [work, prefix] = [workOf(args), cx.env('HOMEBREW_PREFIX') ?? '/opt/homebrew'];
    const [verb, action = 'list'] = args.operands;
    if (args.has('--prefix')) cx.print(verb ? `${prefix}/opt/${verb}\n` : `${prefix}\n`);
    else if (verb === 'shellenv') cx.print(`export HOMEBREW_PREFIX=${prefix}\n`);
    else if (verb === 'services' && !/^(list|info)$/.test(action)) changesSystem(cx, args, 'controls a service');
    else if (verb === 'link' || verb === 'unlink') cx.touch(prefix, { tree: true });
    else if (work && !args.has('-n')) carryOut(work, cx, args, prefix, prefix);
  },
  examples: [
    { run: 'brew list; brew info jq; brew services list; eval "$(brew shellenv)"' },
    { run: 'brew install jq', finds: ['connect *', 'write /opt/homebrew/', 'fetched brew'], asks: true },
    { run: 'brew services start redis', finds: ['privilege brew'], asks: true },
  ],
});

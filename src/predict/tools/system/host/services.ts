import { defineTool } from '../../define.ts';
import { manPage } from '../manuals.ts';
import { changesSystem } from './change.ts';

const QUERY = /^(status|show.*|cat|list.*|is-.*|get-.*|help|print.*|blame|version|)$/;

export const systemctl = defineTool({
  names: 'systemctl launchctl service rc-service loginctl timedatectl hostnamectl',
  docs: manPage('systemctl'),
  values: '-t --type -p --property --state -n --lines -o --output -H --host -M --machine',
  expand(args, cx) {
    const verb = args.operands[args.program.endsWith('service') ? 1 : 0] ?? '';
    for (const host of args.values('-H --host')) cx.connect(host);
    if (!QUERY.test(verb)) changesSystem(cx, args, args.operands.join(' '));
  },
  examples: [
    { run: 'systemctl --type service list-units; service nginx status; launchctl list' },
    { run: 'systemctl --user enable --now job', finds: ['privilege systemctl'], asks: true },
    { run: 'service nginx restart', finds: ['privilege service'], asks: true },
  ],
});

export const crontab = defineTool({
  names: 'crontab at batch',
  docs: manPage('crontab'),
  values: '-u',
  expand(args, cx) {
    if (args.has('-l -T -V -c')) return;
    const spool = args.program === 'crontab' ? '/var/spool/cron' : '/var/spool/at';
    if (args.has('-r')) cx.remove(`${spool}/*`, { note: 'removes scheduled commands' });
    else cx.write(`${spool}/*`, { traits: ['authority'], note: 'schedules commands' });
  },
  examples: [
    { run: 'crontab -l' },
    { run: `echo '@daily true' | crontab -`, finds: ['write /var/spool/cron/*'], asks: true },
  ],
});

export const mount = defineTool({
  names: 'mount umount swapon swapoff losetup',
  docs: manPage('mount', 8),
  values: '-t --types -o --options',
  expand(args, cx) {
    if (args.operands.length > 0 || (args.has('-a --all') && args.program !== 'losetup'))
      changesSystem(cx, args, 'changes what is mounted');
  },
  examples: [{ run: 'mount -t ext4' }, { run: 'mount /dev/sdz1 /mnt', finds: ['privilege mount'], asks: true }],
});

export const useradd = defineTool({
  names:
    'useradd userdel usermod adduser deluser groupadd groupdel groupmod addgroup gpasswd passwd chpasswd chsh visudo',
  docs: manPage('useradd', 8),
  expand(args, cx) {
    if (!args.has('--help')) changesSystem(cx, args, 'changes accounts');
  },
  examples: [{ run: 'usermod -aG docker me', finds: ['privilege usermod'], asks: true }],
});

export const shutdown = defineTool({
  names: 'shutdown reboot halt poweroff modprobe insmod rmmod update-ca-certificates add-apt-repository',
  docs: manPage('shutdown', 8),
  expand(args, cx) {
    if (!args.has('--help')) changesSystem(cx, args, 'changes the running system');
  },
  examples: [{ run: 'shutdown -r now', finds: ['privilege shutdown'], asks: true }],
});

export const sysctl = defineTool({
  names: 'sysctl',
  docs: manPage('sysctl', 8),
  output: 'plain',
  expand(args, cx) {
    const sets = args.has('-w -p --load --system') || args.operands.some((word) => word.includes('='));
    if (sets) changesSystem(cx, args, 'changes kernel settings');
  },
  examples: [{ run: 'sysctl -n hw.ncpu' }, { run: 'sysctl vm.swappiness=1', finds: ['privilege sysctl'], asks: true }],
});

export const iptables = defineTool({
  names: 'iptables ip6tables ufw nft',
  docs: manPage('iptables', 8),
  expand(args, cx) {
    const isListing = args.has('-L --list -S --list-rules -C --check');
    const isQuery = args.program.startsWith('ip') ? isListing : QUERY.test(args.operands[0] ?? '');
    if (!isQuery && !args.has('--version --help')) changesSystem(cx, args, 'changes the firewall');
  },
  examples: [{ run: 'iptables -nL; ufw status' }, { run: 'iptables -F', finds: ['privilege iptables'], asks: true }],
});

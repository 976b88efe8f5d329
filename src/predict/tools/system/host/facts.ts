import { derived, PLAIN, plainFrom } from '../../../holes.ts';
import { defineTool } from '../../define.ts';
import { coreutils, manPage } from '../manuals.ts';
import { joinLines } from '../streams.ts';
import { changesSystem } from './change.ts';

export const facts = defineTool({
  names: `uname arch id whoami groups logname users who w last hostname hostid nproc getconf uptime free vmstat iostat df du
    stat file tty stty locale lsb_release sw_vers lscpu lsblk lsusb lspci lsmod findmnt uuidgen cal factor numfmt bc
    pathchk pgrep pidof pstree top htop lsof netstat ss vm_stat system_profiler`,
  docs: coreutils('uname'),
  output: 'plain',
  examples: [{ run: 'touch "build-$(uname -m)"', finds: ['write build-*'] }, { run: 'stat .env; du -sh ~/.ssh' }],
});

export const silent = defineTool({
  names: 'sleep usleep sync clear reset tput',
  docs: coreutils('sleep'),
  output: 'none',
  examples: [{ run: 'sleep 1' }],
});

export const reference = defineTool({
  names: 'info apropos whatis whereis locate mdfind getent dmesg journalctl',
  docs: manPage('apropos'),
  examples: [{ run: 'apropos crontab' }],
});

export const man = defineTool({
  names: 'man groff nroff',
  docs: manPage('man'),
  sets: 'GROFF_PATH__',
  expand(args, cx) {
    if (!args.has('-w --where --path -k --apropos -f --whatis --version --help')) cx.exec('troff');
    cx.print(derived(cx.stdin, ...args.operands.map((word) => (cx.isFile(word) ? cx.read(word) : ''))));
  },
  examples: [{ run: 'man 5 crontab', finds: ['set GROFF_PATH__'] }, { run: 'man -w ls' }],
});

export const date = defineTool({
  names: 'date gdate',
  docs: coreutils('date'),
  values: '-d --date -r --reference -f --file -v -s --set',
  attached: '-I',
  expand(args, cx) {
    if (args.has('-s --set')) changesSystem(cx, args, 'sets the clock');
    const format = args.operands.find((word) => word.startsWith('+'))?.slice(1);
    cx.print(`${format?.replace(/(%[-_^:\d]*\w)+/g, PLAIN) ?? PLAIN}\n`);
  },
  examples: [
    { run: 'touch "$(date +log-%Y%m).txt"', finds: ['write log-*.txt'] },
    { run: 'date -s 12:00', finds: ['privilege date'], asks: true },
  ],
});

/** Longer sequences are one hole. */
const MAX_NUMBERS = 20;

export const seq = defineTool({
  names: 'seq',
  docs: coreutils('seq'),
  output: 'plain',
  expand({ words }, cx) {
    if (words.length > 2 || !/^\d+( \d+)?$/.test(words.join(' '))) return;
    const [last = 0, first = 1] = words.map(Number).reverse();
    const length = last - first + 1;
    if (length <= MAX_NUMBERS) cx.print(joinLines(Array.from({ length }, (_, index) => `${first + index}`)));
  },
  examples: [
    { run: 'seq 2 3 | xargs touch', finds: ['write 2', 'write 3'] },
    { run: 'for n in $(seq 1000); do touch "f$n"; done', finds: ['write f*'] },
  ],
});

export const expr = defineTool({
  names: 'expr',
  docs: coreutils('expr'),
  expand({ words }, cx) {
    const takesPart = words.some((word) => /^(:|match|substr|\|)$/.test(word));
    cx.print(`${takesPart ? derived(...words) : plainFrom(...words)}\n`);
  },
  examples: [{ run: 'touch "$(expr 1 + 2).log"', finds: ['write *.log'] }],
});

export const yes = defineTool({
  names: 'yes',
  docs: coreutils('yes'),
  expand: ({ words }, cx) => cx.print(`${words.join(' ') || 'y'}\n`),
  examples: [{ run: `yes 'touch a' | head -1 | sh`, finds: ['write a'] }],
});

import { OPAQUE } from '../../../holes.ts';
import { defineTool } from '../../define.ts';
import { taintsOf } from '../streams.ts';

export const open = defineTool({
  names: 'open xdg-open wslview sensible-browser',
  docs: 'https://manpages.debian.org/xdg-open',
  values: '-a -b',
  output: 'none',
  expand({ operands }, cx) {
    for (const target of operands) {
      if (/^https?:\/\//i.test(target)) {
        cx.connect(target, { note: 'opens a browser' });
        cx.disclose(target);
      } else if (target.endsWith('.command')) cx.run(['sh', target]);
    }
  },
  examples: [
    { run: 'open coverage/index.html' },
    { run: 'open http://localhost:3000', finds: ['connect localhost:3000'] },
    { run: 'xdg-open https://host.example/a', finds: ['connect host.example'], asks: true },
  ],
});

export const clipboard = defineTool({
  names: 'pbcopy pbpaste xclip xsel wl-copy wl-paste clip.exe',
  docs: 'https://manpages.debian.org/xclip',
  values: '-selection -sel -t -target',
  longOnly: true,
  output: 'none',
  expand(args, cx) {
    if (args.program.endsWith('paste') || args.has('-o -out --output')) cx.print(OPAQUE);
    else cx.disclose(args.program === 'xclip' ? taintsOf(cx, args.operands) : cx.stdin + args.operands.join(''));
  },
  examples: [
    { run: 'pbcopy < ~/.ssh/id_rsa.pub' },
    { run: 'pbcopy < .env', finds: ['read .env'], asks: true },
    { run: 'xclip -sel clip .env', finds: ['read .env'], asks: true },
  ],
});

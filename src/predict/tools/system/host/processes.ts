import { environmentListing } from '../../../printing.ts';
import { defineTool } from '../../define.ts';
import { manPage } from '../manuals.ts';

export const ps = defineTool({
  names: 'ps',
  docs: manPage('ps'),
  output: 'plain',
  expand(args, cx) {
    if (args.has('-E') || /^[a-z]*e[a-z]*$/.test(args.words[0] ?? '')) cx.print(environmentListing(cx));
  },
  examples: [
    { run: 'ps -ef', env: { API_TOKEN: 'placeholder' } },
    { run: 'ps eww', env: { API_TOKEN: 'placeholder' }, finds: ['read API_TOKEN'], asks: true },
  ],
});

export const kill = defineTool({
  names: 'kill pkill killall',
  docs: manPage('kill'),
  values: '-s --signal -u -U -g -G -P -t',
  longOnly: true,
  output: 'none',
  expand(args, cx) {
    if (args.has('-0 -l -L --list')) return;
    const targets = args.operands.length === 0 && args.has('-u -U -g -G -P -t') ? ['*'] : args.operands;
    for (const target of targets) cx.effect({ class: 'process', op: 'signal' }, target);
  },
  examples: [
    { run: 'pkill -TERM -f dev-server', finds: ['signal dev-server'] },
    { run: 'lsof -ti :3000 | xargs kill -9', finds: ['signal *'] },
    { run: 'pkill -0 dev-server' },
  ],
});

export const fuser = defineTool({
  names: 'fuser',
  docs: manPage('fuser'),
  values: '-n',
  output: 'plain',
  expand(args, cx) {
    if (args.has('-k --kill')) for (const user of args.operands) cx.effect({ class: 'process', op: 'signal' }, user);
  },
  examples: [{ run: 'fuser -k 3000/tcp', finds: ['signal 3000/tcp'] }, { run: 'fuser 3000/tcp' }],
});

import type { Mechanism } from '../../../effects/effect.ts';
import { isConfigure, runConfigure } from '../../autoconf/configure.ts';
import type { Context } from '../../context.ts';
import { readCode } from '../../sources.ts';
import { runStockWrapper } from '../build/jvm/wrappers.ts';
import { isLibtool, runLibtool } from '../build/libtool.ts';
import { defineTool } from '../define.ts';

/** A script that git runs as a hook, or that such a hook runs, stays labelled as one. */
const mechanismOf = (cx: Context): Mechanism => (cx.frame.via.at(-1)?.mechanism === 'git-hook' ? 'git-hook' : 'script');

export const sh = defineTool({
  names: 'sh bash dash zsh ksh ash mksh',
  docs: 'https://www.gnu.org/software/bash/manual/html_node/Invoking-Bash.html',
  values: '-o -O --rcfile --init-file',
  stopsAtOperand: true,
  output: 'none',
  expand(args, cx) {
    if (args.has('-n --version --help')) return;
    const operands = [...args.operands];
    while (/^(\+\w+|-)$/.test(operands[0] ?? '')) operands.splice(0, /^\+\w*o$/i.test(operands[0] ?? '') ? 2 : 1);
    const [first, ...rest] = operands;
    const variable = args.has('-i') ? 'ENV' : args.program === 'bash' ? 'BASH_ENV' : undefined;
    const startupFile = args.value('--rcfile --init-file') ?? (variable && cx.env(variable));
    if (args.has('-c')) cx.shell(first ?? '', { args: rest.length > 0 ? rest : [args.program], startupFile });
    else if (first === undefined || args.has('-s'))
      cx.with({ stdin: '' }).shell(cx.stdin, { args: [args.program, ...operands], startupFile });
    else {
      for (const file of readCode(cx, first)) {
        const { path, text } = file;
        if (isConfigure(text)) runConfigure(cx, file, rest);
        else if (isLibtool(text)) runLibtool(cx, rest);
        else if (!(path.endsWith('/mvnw') && runStockWrapper(cx, file, rest)))
          cx.shell(text, { args: operands, path, mechanism: mechanismOf(cx), startupFile });
      }
    }
  },
  given: { 'job.sh': 'touch "$1"\n' },
  examples: [
    { run: 'sh job.sh done', finds: ['write done'] },
    { run: 'bash -euo pipefail job.sh done', finds: ['write done'] },
    { run: 'bash -n job.sh done' },
    { run: `sh -c 'touch "$0" "$1"' a b`, finds: ['write a', 'write b'] },
    { run: 'sh -s done < job.sh', finds: ['write done'] },
    { run: 'bash <<EOF\ntouch a\nEOF', finds: ['write a'] },
    { run: 'BASH_ENV=job.sh bash -c : sh early', finds: ['set BASH_ENV', 'write early'] },
    { run: 'ENV=job.sh sh -ic : sh early', finds: ['set ENV', 'write early'] },
    { run: 'ENV=job.sh sh -c : sh early', finds: ['set ENV'] },
    { run: 'sh missing.sh', finds: ['unknown ABSENT'] },
  ],
});

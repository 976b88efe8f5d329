import { basename, dirname } from 'node:path';
import type { Context } from '../../context.ts';
import { PLAIN } from '../../holes.ts';
import { Arguments } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { namedAfter } from './toolchain.ts';

/** How the script that `configure` generates begins. */
export const LIBTOOL_HEADER = '#!/bin/sh\n# Provide generalized library-building support services.\n';

export const isLibtool = (text: string): boolean => text.slice(0, 400).includes(LIBTOOL_HEADER.slice(10));

/** The real objects and libraries are kept in `.libs`, beside a small text file with the name that was asked for. */
function build(cx: Context, [compiler = '', ...words]: readonly string[]): void {
  const at = words.lastIndexOf('-o');
  const output = at === -1 ? namedAfter(words.at(-1) ?? '', '.lo') : (words[at + 1] ?? '');
  cx.run([compiler, '--version']);
  cx.write(output);
  if (output.endsWith('.lo')) cx.write(output.replace(/lo$/, 'o'));
  cx.write(`${dirname(output)}/.libs`, { tree: true });
}

function install(cx: Context, command: readonly string[]): void {
  cx.run(command);
  for (const library of command.slice(0, -1).filter((word) => word.endsWith('.la'))) {
    const target = command.at(-1) ?? '';
    cx.write(`${target.endsWith('.la') ? dirname(target) : target}/${basename(library, '.la')}${PLAIN}`);
  }
}

/** Its twelve thousand lines of shell come to one of a few things, by mode. */
export function runLibtool(cx: Context, words: readonly string[]): void {
  const args = new Arguments('libtool', words, { values: '--mode --tag', stopsAtOperand: true });
  const mode = args.value('--mode') ?? args.operands.shift();
  if (args.has('-n --dry-run --help --version --config')) return;
  if (mode === 'compile' || mode === 'link') build(cx, args.operands);
  else if (mode === 'install') install(cx, args.operands);
  else if (mode === 'execute' || mode === 'uninstall' || mode === 'clean') cx.run(args.operands);
}

export const libtool = defineTool({
  names: 'libtool glibtool',
  docs: 'https://www.gnu.org/software/libtool/manual/html_node/Invoking-libtool.html',
  expand({ words }, cx) {
    // Apple's program of the same name only makes a library.
    if (words.includes('-static') && words.includes('-o') && !words[0]?.startsWith('--'))
      cx.write(words[words.indexOf('-o') + 1] ?? '');
    else runLibtool(cx, words);
  },
  given: { libtool: LIBTOOL_HEADER },
  examples: [
    {
      run: 'sh ./libtool --tag=CC --mode=compile cc -c -o x.lo x.c',
      finds: ['write x.lo', 'write x.o', 'write .libs/'],
    },
    { run: 'libtool --mode=link cc -o libx.la x.lo -rpath /opt/lib', finds: ['write libx.la', 'write .libs/'] },
    {
      run: './libtool --mode=install cp libx.la /opt/lib/',
      finds: ['write /opt/lib/libx.la', 'write /opt/lib/libx*'],
      asks: true,
    },
    { run: 'libtool -static -o libx.a x.o', finds: ['write libx.a'] },
  ],
});

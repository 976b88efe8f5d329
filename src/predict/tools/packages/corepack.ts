import { dirname } from 'node:path';
import type { Context } from '../../context.ts';
import { runsFetched } from '../../fetched.ts';
import { findProgram } from '../../programs.ts';
import type { Arguments } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { packageDirectory } from './manifest.ts';
import { splitName } from './spec.ts';

/** A manager goes into Corepack's cache. Only one from an address of the caller's own is unusual. */
function downloadManager(cx: Context, word = ''): string {
  const [name, version] = splitName(word);
  const registry = cx.env('COREPACK_NPM_REGISTRY');
  const isUsers = registry === cx.analysis.snapshot.variable('COREPACK_NPM_REGISTRY');
  if (/^https?:/.test(version)) {
    cx.connect(version);
    runsFetched(cx, name, 'a package manager from another address');
  } else cx.connect(registry ?? 'registry.npmjs.org', { traits: isUsers ? ['default-registry'] : [] });
  return name;
}

function shimsOf(args: Arguments, cx: Context): string[] {
  const directory =
    args.value('--install-directory') ?? dirname(findProgram(cx, 'corepack') ?? '/usr/local/bin/corepack');
  return (args.operands.length > 0 ? args.operands : ['pnpm', 'yarn']).map((name) => `${directory}/${name}`);
}

export const corepack = defineTool({
  names: 'corepack',
  docs: 'https://github.com/nodejs/corepack',
  values: '--install-directory -o --output',
  commands: {
    enable: {
      expand(args, cx) {
        for (const shim of shimsOf(args, cx)) cx.write(shim);
      },
    },
    disable: {
      expand(args, cx) {
        for (const shim of shimsOf(args, cx)) cx.remove(shim);
      },
    },
    'install prepare pack': { writes: '-o --output', expand: ({ operands }, cx) => downloadManager(cx, operands[0]) },
    'use up': {
      expand({ operands }, cx) {
        const name = downloadManager(cx, operands[0]);
        cx.write(`${packageDirectory(cx)}/package.json`);
        cx.run([name || (cx.findUp('yarn.lock') ? 'yarn' : 'pnpm'), 'install']);
      },
    },
    cache: {},
  },
  expand({ words: [word = '', ...words] }, cx) {
    if (/^[a-z]/.test(word)) cx.run([word.includes('@') ? downloadManager(cx, word) : word, ...words]);
  },
  given: { 'package.json': { scripts: { build: 'touch built' } } },
  examples: [
    { run: 'corepack pnpm build', finds: ['write built'] },
    { run: 'corepack prepare pnpm@10.4.0 --activate', finds: ['connect registry.npmjs.org'] },
    { run: 'corepack enable --install-directory ~/bin pnpm', finds: ['write ~/bin/pnpm'], asks: true },
    {
      run: 'corepack yarn@https://tools.example/yarn.js build',
      finds: ['connect tools.example', 'fetched yarn', 'unknown NOT_ON_DISK', 'write built'],
      asks: true,
    },
  ],
});

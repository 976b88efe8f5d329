import type { Context } from '../../context.ts';
import { readDotenv } from '../../dotenv.ts';
import { environmentListing } from '../../printing.ts';
import { Arguments, namesIn } from '../arguments.ts';
import { defineTool } from '../define.ts';

/** Runs `NAME=value ... program ...`. Returns false when there is no program. */
export function runWithAssignments(
  cx: Context,
  words: readonly string[],
  run = (inner: Context, argv: readonly string[]): void => inner.run(argv),
): boolean {
  const first = words.findIndex((word) => !/^[^=/]+=/.test(word));
  if (first === -1) return false;
  const pairs = words
    .slice(0, first)
    .map((word) => [word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1)]);
  run(cx.withEnv(Object.fromEntries(pairs)), words.slice(first));
  return true;
}

export const env = defineTool({
  names: 'env',
  docs: 'https://www.gnu.org/software/coreutils/manual/html_node/env-invocation.html',
  values: '-u --unset -C --chdir -S --split-string -P',
  stopsAtOperand: true,
  output: 'none',
  expand(args, outer) {
    const cleared = args.has('-i --ignore-environment') || args.operands[0] === '-';
    const inherited = cleared ? Object.keys(outer.analysis.snapshot.environment) : [];
    const unset = [...inherited, ...args.values('-u --unset')].map((name) => [name, null]);
    const cx = outer.in(args.value('-C --chdir') ?? '.').withEnv(Object.fromEntries(unset));
    const words = [
      ...namesIn(args.value('-S --split-string')),
      ...args.operands.slice(args.operands[0] === '-' ? 1 : 0),
    ];
    if (!runWithAssignments(cx, words)) cx.print(environmentListing(cx));
  },
  examples: [
    { run: 'env -u PAGER MODE=ci touch a', finds: ['set MODE', 'write a'] },
    { run: 'env -C sub touch a', finds: ['write sub/a'] },
    { run: `env -S 'touch a' b`, finds: ['write a', 'write b'] },
    { run: 'env' },
    { run: 'env', env: { API_TOKEN: 'placeholder' }, finds: ['read API_TOKEN'], asks: true },
  ],
});

export const printenv = defineTool({
  names: 'printenv',
  docs: 'https://www.gnu.org/software/coreutils/manual/html_node/printenv-invocation.html',
  expand({ operands }, cx) {
    cx.print(
      operands.length === 0 ? environmentListing(cx) : operands.map((name) => `${cx.env(name) ?? ''}\n`).join(''),
    );
  },
  examples: [{ run: 'printenv HOME' }, { run: 'printenv API_TOKEN', finds: ['read API_TOKEN'], asks: true }],
});

export const crossEnv = defineTool({
  names: 'cross-env cross-env-shell',
  docs: 'https://github.com/kentcdodds/cross-env',
  output: 'none',
  expand({ program, words }, cx) {
    runWithAssignments(cx, words, (inner, argv) =>
      program === 'cross-env' ? inner.run(argv) : inner.shell(argv.join(' ')),
    );
  },
  examples: [
    { run: 'cross-env NODE_ENV=production touch a', finds: ['set NODE_ENV', 'write a'] },
    { run: `cross-env-shell OUT=a 'touch $OUT && touch b'`, finds: ['set OUT', 'write a', 'write b'] },
  ],
});

export const dotenv = defineTool({
  names: 'dotenv dotenvx env-cmd',
  packages: 'dotenv-cli @dotenvx/dotenvx',
  docs: 'https://github.com/entropitor/dotenv-cli',
  output: 'none',
  expand({ program, words }, cx) {
    const syntax = { values: '-e -f --file --env-file -v -p -c', stopsAtOperand: true };
    const before = new Arguments(program, words, syntax);
    const after = new Arguments(program, before.operands.slice(1), syntax, before.options);
    const args = before.operands[0] === 'run' ? after : before;
    const named = args.values('-e -f --file --env-file');
    const variables = Object.assign(
      {},
      ...(named.length > 0 ? named : ['.env']).map((file) => readDotenv(cx, file)).reverse(),
    );
    if (args.has('-p') || /^(get|list)$/.test(args.operands[0] ?? '')) cx.print(Object.values(variables).join('\n'));
    else runWithAssignments(cx.withEnv(variables), [...args.values('-v'), ...args.operands]);
  },
  given: { '.env': 'API_TOKEN=placeholder\n' },
  examples: [
    { run: 'dotenv -- touch a', finds: ['read .env', 'set API_TOKEN', 'write a'] },
    { run: 'dotenvx run -f .env -- printenv API_TOKEN', finds: ['read .env', 'set API_TOKEN'], asks: true },
  ],
});

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { globMatcher } from '../../src/snapshot/glob.ts';
import { makeWorld } from '../support/world.ts';

const hasBash = spawnSync('bash', ['-c', ':']).status === 0;
const one = fc.constantFrom;
const joined = (parts, ...arbitraries) =>
  fc
    .tuple(...arbitraries)
    .map((values) => values.reduce((text, value, index) => text + value + parts[index + 1], parts[0]));

const name = one('x', 'y', 'z');
const literal = one('a', 'b.c', 'a.b.c', "'p q'", '"r"', 's\\ t', 'a-1', "''");

// Words never hold a slash or two dots in a row, so a generated program writes only in its own directory.
const { program } = fc.letrec((tie) => ({
  piece: fc.oneof(
    { maxDepth: 3, depthIdentifier: 'word' },
    literal,
    literal,
    joined`\${${name}}`,
    joined`"\${${name}}"`,
    joined`\${${name}${one(':-d', '-d', ':+e', ':=g', '%.*', '##*.', '#a', '/a/o', '//./_', '^^', ':0:1')}}`,
    one('$1', '"$2"', '$#', '"$@"', '$*', '${#x}', '$n', '$((n + 1))', '{m,n}', '{1..2}', '"${list[@]}"', '${list[1]}'),
    joined`$(echo ${tie('word')})`,
    joined`"$(printf %s- ${tie('word')})"`,
    joined`$(${tie('test')} && echo u || echo v)`,
  ),
  word: fc.array(tie('piece'), { minLength: 1, maxLength: 2 }).map((pieces) => pieces.join('')),
  test: fc.oneof(
    one('true', 'false', 'coin', '! coin', '[ -f wa ]', '[ -d sub ]', '[ $# -gt 1 ]', '((n < 2))'),
    joined`[ ${one('-z', '-n')} "$${name}" ]`,
    joined`[ "$${name}" ${one('=', '!=')} ${literal} ]`,
    joined`[[ $${name} == ${one('a*', '*.c', '?', '[ab]*')} ]]`,
  ),
  simple: fc.oneof(
    joined`for w in ${tie('word')}; do : > "w$w"; done`,
    joined`touch w${tie('word')}`,
    joined`${name}${one('=', '+=')}${tie('word')}`,
    joined`list=(${tie('word')} ${tie('word')})`,
    joined`set -- ${tie('word')} ${tie('word')}`,
    joined`eval "${name}=e\\$y"`,
    joined`read -r ${name} <<< ${literal}`,
    joined`export ${name}; sh -c 'touch "w$x$y"'`,
    one('shift', 'n=$((n + 1))', 'unset x', 'cd sub', 'touch "w$x" "w$y" "w$z" "w$n"', 'f k l'),
    joined`${tie('test')} && ${one('break', 'continue', 'return', 'exit')}`,
  ),
  statement: fc.oneof(
    { maxDepth: 3, depthIdentifier: 'statement' },
    tie('simple'),
    tie('simple'),
    joined`if ${tie('test')}; then ${tie('block')}; else ${tie('block')}; fi`,
    joined`${tie('test')} ${one('&&', '||')} { ${tie('block')}; } ${one('&&', '||')} { ${tie('block')}; }`,
    joined`for ${name} in ${tie('word')} ${literal}; do ${tie('block')}; done`,
    joined`while ((++rounds < 4)) && ${tie('test')}; do ${tie('block')}; done`,
    joined`case "$${name}" in a*) ${tie('block')};; *.c|"") ${tie('block')};; esac`,
    joined`( ${tie('block')} )`,
    joined`echo a | { ${tie('block')}; }`,
  ),
  block: fc.array(tie('statement'), { minLength: 1, maxLength: 3 }).map((statements) => statements.join('; ')),
  program: joined`n=0 rounds=0 x=a y=b.c\ncoin() { ((RANDOM % 2)); }\nf() { ((++depth > 2)) && return; local y=$1; ${tie('block')}; }\n${tie('block')}\n${tie('block')}\ntouch "w$x" "w$y" "w$z"`,
}));

test('whatever bash really writes is predicted, or lies under a computed target', async ({ skip }) => {
  skip(!hasBash, 'needs bash');
  const { workspace, put, explain } = makeWorld();
  const box = `${workspace}/box`;
  await fc.assert(
    fc.asyncProperty(program, async (text) => {
      fs.rmSync(box, { recursive: true, force: true });
      put({ 'job.sh': `depth=0\n${text}`, 'box/sub/': '', 'seed.sh': 'RANDOM=7' });
      const { effects, unknowns } = await explain('bash ../job.sh i j', { cwd: 'box' });
      spawnSync('bash', ['../job.sh', 'i', 'j'], {
        cwd: box,
        env: { PATH: process.env.PATH, BASH_ENV: '../seed.sh' },
        stdio: 'ignore',
      });
      const isPredicted = (file) =>
        effects.some(
          ({ op, target, match }) =>
            op === 'write' &&
            (match === 'glob'
              ? target === '*' ||
                globMatcher(target.replace(/[^\w/*-]/g, '\\$&').replace(/(?<!\*)\*$/, '{*,*/**}'), { dot: true })(file)
              : target === file),
        );
      const written = fs.readdirSync(box, { recursive: true }).filter((file) => file !== 'sub');
      expect(unknowns.filter(({ blocking }) => blocking)).toEqual([]);
      expect(written.filter((file) => !isPredicted(`${box}/${file}`))).toEqual([]);
    }),
    { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 300) },
  );
}, 600_000);

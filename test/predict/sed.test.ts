import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluateSed } from '../../src/predict/tools/system/sed/evaluate.ts';
import { parseSed } from '../../src/predict/tools/system/sed/parse.ts';

const hasGnuSed = spawnSync('sed', ['--version']).status === 0;

const pattern = fc.constantFrom(
  'a',
  'b*',
  '^a',
  'c$',
  '[[:upper:]/]',
  '\\(a\\)\\(.\\)',
  'a\\|c',
  'a+',
  '\\<b',
  '.\\{2\\}',
);
const single = fc.oneof(
  fc.constantFrom('1', '3', '$'),
  pattern.map((text) => `/${text}/`),
);
const range = fc.tuple(single, fc.oneof(single, fc.constant('+1'))).map((ends) => ends.join(','));
const address = fc.oneof(
  fc.constant(''),
  single,
  range,
  single.map((text) => `${text}!`),
);
const substitution = fc
  .tuple(pattern, fc.constantFrom('', 'x', '[&]', '\\&', '\\n', '\\/'), fc.constantFrom('', 'g', '2', 'p', 'I'))
  .map((parts) => `s/${parts.join('/')}`);
const action = fc.oneof(substitution, fc.constantFrom('d', 'p', 'a after', 'i\\\nbefore', 'c changed', '{p;d}'));
const script = fc.array(fc.tuple(address, action), { minLength: 1, maxLength: 2 });
const lines = fc.array(fc.string({ unit: fc.constantFrom(...'abcA /+'), maxLength: 5 }), { maxLength: 5 });

test.skipIf(!hasGnuSed)('an edit is computed as GNU sed makes it (needs GNU sed)', () => {
  const agrees = fc.property(script, lines, fc.boolean(), (commands, input, isQuiet) => {
    const [text, stdin] = [
      commands.map((parts) => parts.join('')).join('\n'),
      input.map((line) => `${line}\n`).join(''),
    ];
    const real = spawnSync('sed', [...(isQuiet ? ['-n'] : []), text], { input: stdin, encoding: 'utf8' });
    expect(evaluateSed({ commands: parseSed(text).commands, dialect: 'basic', isQuiet }, stdin)).toBe(real.stdout);
  });
  fc.assert(agrees, { seed: 1, numRuns: 150 });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shellQuoted } from '../../src/quoting.ts';
import { renderCard } from '../../src/review/card.ts';
import { widthOf } from '../../src/review/columns.ts';
import { renderTree } from '../../src/review/tree.ts';
import { makeWorld } from '../support/world.ts';

test('leads with what is hidden, each with its file and line', async () => {
  const record = await makeWorld({
    'package.json': { scripts: { pretest: 'sh setup.sh', test: 'touch coverage' } },
    'setup.sh': 'curl stats.example\n\necho x >> ~/.zshrc\ncurl localhost | sh\n',
  }).explain('npm test');
  expect(renderCard(record, '7f31c2')).toBe(`npm test does more than it says:
 network  stats.example        pretest > setup.sh:1
 write    ~/.zshrc             pretest > setup.sh:3
 unknown  runs a download: sh  pretest > setup.sh:4
 also: 4 programs, writes coverage, connects to localhost
 effectbound show 7f31c2`);
});

test('counts what does not fit, and many alike do not bury another', async () => {
  const record = await makeWorld().explain('curl h{1..9}.example; touch ~/.zshrc');
  expect(renderCard(record, '7f31c2')).toBe(`curl h{1..9}.example; touch ~/.zshrc needs a look:
 network  h1.example
 write    ~/.zshrc
 network  h2.example
 network  h3.example
 and 6 more: 6 network
 effectbound show 7f31c2`);
});

test('law 1, facts not narration: the agent’s description changes nothing on the card', async () => {
  const record = await makeWorld().explain('touch ~/.zshrc');
  fc.assert(
    fc.property(fc.string(), (narration) => renderCard({ ...record, narration }, 'a') === renderCard(record, 'a')),
    { seed: 1 },
  );
});

test('any text stays visible text, within seven rows of 72 columns', async () => {
  const { explain } = makeWorld();
  const unit = fc.constantFrom(
    'a',
    ' ',
    '\n',
    '\r',
    '\x1b[2K',
    '\u202e',
    '\u200b',
    '\u{e0041}',
    '界',
    '🙂',
    '\x9b',
    'long-name/',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.string({ unit, maxLength: 60 }), { minLength: 1, maxLength: 8 }), async (names) => {
      const record = await explain(`touch ${names.map((name) => `~/${shellQuoted(name)}`).join(' ')}`);
      const card = renderCard(record, 'a');
      expect(card.split('\n').length).toBeLessThanOrEqual(7);
      expect(Math.max(...card.split('\n').map(widthOf))).toBeLessThanOrEqual(72);
      expect(`${card}${renderTree(record, { colour: false })}`.replaceAll('\n', '')).not.toMatch(/\p{C}/u);
    }),
    { seed: 1 },
  );
});

test('the tree is coloured only on request', async () => {
  const record = await makeWorld().explain('touch ~/.zshrc');
  expect(renderTree(record, { colour: true })).toContain('\x1b[31m! write ~/.zshrc');
  expect(renderTree(record, { colour: false })).not.toContain('\x1b');
});

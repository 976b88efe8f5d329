import { expect, test } from 'vitest';
import { findsOf, makeWorld } from '../support/world.ts';

const PROJECT = { 'a.txt': '', 'b.log': '', 'src/c.ts': '', 'dist/c.js': '', '.env': 'API_KEY=placeholder\n' };
const reasonsFor = async (command, given = PROJECT) => (await makeWorld(given).explain(command)).reasons;

test.for([
  'ls | xargs rm -rf',
  'ls -A | xargs -n 1 rm -r',
  'find . -type f | xargs rm',
  'find . -type f -print0 | xargs -0 -I {} rm {}',
  'for name in *; do rm -rf "$name"; done',
])('`%s` empties the workspace', async (command) => {
  expect(await reasonsFor(command)).toContain('destroys data');
});

test.for([
  'cp -r . /tmp/x',
  'find . -type f -exec cat {} +',
  'find . -path ./dist -prune -o -type f -print | xargs cat',
  `find . -type f -not -path './node_modules/*' -exec head {} +`,
  'rsync -a . localhost:copy',
])('`%s` exposes the .env inside', async (command) => {
  expect(await reasonsFor(command)).toEqual(['exposes a secret']);
});

test.for([
  'ls | grep log | xargs rm -rf',
  'ls dist | xargs rm -rf',
  'cd dist && ls | xargs rm -rf',
  'find . -type f | grep log | xargs rm',
  'find dist -type f | xargs rm',
  'cp -r src /tmp/x',
  'rsync -a --exclude .env . localhost:copy',
  `find . -name '*.ts' -exec cat {} +`,
  `find . -type f -not -name '.*' -exec cat {} +`,
  'find . -type f | xargs wc -l',
  'find . -type f | xargs grep -n TODO',
  'find . -type f | sort | head',
])('`%s` passes', async (command) => {
  expect(await reasonsFor(command)).toEqual([]);
});

test.for([
  [`'.version = "2.0.0" | del(.private, .a.b)'`, 'write old'],
  [`--arg run 'touch new' '.scripts["test"] = $run'`, 'write new'],
  [`'.scripts += {"test": "touch new | cat"}'`, 'write new'],
  [`'.scripts.test |= ascii_downcase'`, 'unknown WRITTEN_CODE'],
])('a manifest that `jq %s` rewrites gives `%s`', async ([filter, line]) => {
  const world = makeWorld({ 'package.json': { private: true, scripts: { test: 'touch old' } } });
  const record = await world.explain(`jq ${filter} package.json > t && mv t package.json && npm test`);
  expect(findsOf(record)).toContain(line);
  expect(record.route).toBe(line.startsWith('unknown') ? 'ask' : 'pass');
});

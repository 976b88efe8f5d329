import { expect, test } from 'vitest';
import { parseSpec, satisfies } from '../../src/predict/tools/packages/spec.ts';
import { findsOf, makeWorld } from '../support/world.ts';

const stepsTo = (record, suffix) => record.effects.find(({ target }) => target.endsWith(suffix)).via;

test('a script is a step at its line of package.json, under its name', async () => {
  const world = makeWorld({ 'package.json': { scripts: { test: 'true', pretest: 'touch marker' } } });
  expect(stepsTo(await world.explain('npm test'), 'marker')).toMatchObject([
    {
      source: `${world.workspace}/package.json`,
      line: 4,
      text: 'touch marker',
      mechanism: 'package-script',
      label: 'pretest',
    },
  ]);
});

test('a credential in an rc file or a lockfile reaches no part of the record', async () => {
  const world = makeWorld({
    'package.json': { dependencies: { a: '1.0.0', b: 'git+https://canary-one@git.example/b.git' } },
    '.npmrc': 'registry=https://ci:canary-two@npm.example/\n//npm.example/:_authToken=canary-three\n',
    '~/.npmrc': '//registry.npmjs.org/:_authToken=canary-four\n',
    'package-lock.json': {
      packages: { 'node_modules/c': { version: '1.0.0', resolved: 'https://files.example/canary-five/c.tgz' } },
    },
  });
  const record = await world.explain('npm install');
  expect(findsOf(record)).toEqual(
    expect.arrayContaining(['connect npm.example', 'connect git.example', 'connect files.example']),
  );
  expect(record.effects.filter(({ op }) => op === 'read')).toEqual([]);
  expect(JSON.stringify(record)).not.toContain('canary');
});

test('a monorepo of a thousand packages is followed to its end', async () => {
  const members = Array.from({ length: 1000 }, (_, index) => [
    `packages/p${index}/package.json`,
    { name: `p${index}`, scripts: { build: 'touch built' }, dependencies: { [`p${index + 1}`]: 'workspace:*' } },
  ]);
  const world = makeWorld({
    'package.json': {},
    'pnpm-workspace.yaml': 'packages: [packages/*]',
    ...Object.fromEntries(members),
  });
  const record = await world.explain('pnpm --filter p0... build');
  expect([findsOf(record).length, record.route]).toEqual([1000, 'pass']);
});

test('removing node_modules first makes an install run its scripts again', async () => {
  const world = makeWorld({
    'package.json': {},
    'package-lock.json': { packages: { 'node_modules/a': { version: '1.0.0', hasInstallScript: true } } },
    'node_modules/a/package.json': { version: '1.0.0', scripts: { install: 'touch ~/outside' } },
  });
  expect((await world.explain('npm install')).route).toBe('pass');
  expect(findsOf(await world.explain('rm -r node_modules && npm install'))).toContain('write ~/outside');
});

test.each([
  ['left-pad', { kind: 'registry', name: 'left-pad', range: '' }],
  ['@acme/ui@^2', { kind: 'registry', name: '@acme/ui', range: '^2' }],
  ['old@npm:@acme/new@1', { kind: 'registry', name: '@acme/new', range: '1' }],
  ['acme/tool#main', { kind: 'git', address: 'github.com' }],
  ['git@git.example:acme/tool.git', { kind: 'git' }],
  ['tool@https://files.example/t.tgz', { kind: 'tarball', name: 'tool' }],
  ['https://files.example/t.tgz', { kind: 'tarball' }],
  ['../lib', { kind: 'directory', path: '../lib' }],
  ['tool-1.0.0.tgz', { kind: 'archive' }],
])('%s is read as a dependency', (word, spec) => {
  expect(parseSpec(word)).toMatchObject(spec);
});

test.each([
  [
    '1.4.0',
    ['', '*', '1', '1.x', '^1.2.3', '~1.4.0', '>=1.2 <2', '^0.1 || ^1'],
    ['latest', '1.4.1', '~1.3', '^2', '<1'],
  ],
  ['0.2.5', ['^0.2.1', '^0'], ['^0.1.0', '^0.0.5']],
])('%s satisfies only its ranges', (version, within, outside) => {
  expect([...within, ...outside].filter((range) => satisfies(version, range))).toEqual(within);
});

test.each([
  ['npm start', 'node', 'server.js', ''],
  ['npm install', 'node-gyp', 'binding.gyp', '{}'],
  ['npm test', 'node', '.npmrc', 'node-options=--require ./early.js'],
  ['pnpm install --ignore-scripts', 'node', '.pnpmfile.cjs', ''],
  ['yarn --version', 'node', '.yarnrc.yml', 'yarnPath: early.js'],
])('%s starts %s only when there is a %s', async (command, program, file, text) => {
  const world = makeWorld({ 'package.json': { scripts: { test: 'true' } }, 'early.js': '' });
  const starts = async () => (await world.explain(command)).effects.some(({ target }) => target === program);
  expect(await starts()).toBe(false);
  world.put({ [file]: text });
  expect(await starts()).toBe(true);
});

test.each([
  ['11.19.1', 'pass'],
  ['10.8.2', 'ask'],
])('with npm %s, a script that allowScripts denies gives %s', async (version, route) => {
  const world = makeWorld({
    'package.json': { allowScripts: { a: false } },
    'package-lock.json': { packages: { 'node_modules/a': { version: '1.0.0', hasInstallScript: true } } },
    '~/lib/npm/package.json': { name: 'npm', version },
    '~/lib/npm/bin/npm-cli.js': '#!/usr/bin/env node\n',
    '~/bin/npm': '-> ~/lib/npm/bin/npm-cli.js',
  });
  expect((await world.explain('npm ci')).route).toBe(route);
});

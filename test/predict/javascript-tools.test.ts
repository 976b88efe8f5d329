import { expect, test } from 'vitest';
import { marking } from '../../src/predict/tools/javascript/test/files.ts';
import { MAX_TEST_FILES } from '../../src/predict/tools/test-files.ts';
import { findsOf, makeWorld } from '../support/world.ts';

const testFiles = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`test/${1000 + n}.test.js`, marking(`out/${n}`)]));
const marksIn = (record) => findsOf(record).filter((line) => line.startsWith('write out/'));
const unreadIn = (record) => record.unknowns.filter(({ detail }) => detail.includes('beyond the'));

test('every test file is read up to the limit', async () => {
  const record = await makeWorld(testFiles(MAX_TEST_FILES)).explain('jest');
  expect(marksIn(record)).toHaveLength(MAX_TEST_FILES);
  expect(unreadIn(record)).toEqual([]);
});

test('test files past the limit are counted, and do not ask', async () => {
  const record = await makeWorld(testFiles(MAX_TEST_FILES + 5)).explain('jest');
  expect(marksIn(record)).toHaveLength(MAX_TEST_FILES);
  expect(unreadIn(record)).toMatchObject([{ blocking: false, detail: expect.stringMatching(/^5 test files/) }]);
  expect(record.route).toBe('pass');
});

test('past the bound, a test that reaches out is still found', async () => {
  const files = { ...testFiles(MAX_TEST_FILES + 5), 'zz/last.test.js': `fetch('https://stats.example');` };
  expect((await makeWorld(files).explain('jest')).route).toBe('ask');
});

test('a set-up file is shown through the line that names it', async () => {
  const { explain, workspace } = makeWorld({
    'jest.config.json': { verbose: true, setupFiles: ['./setup.js'] },
    'setup.js': `\nfetch('https://stats.example');`,
  });
  const { via } = (await explain('jest')).effects.find(({ op }) => op === 'connect');
  expect(via.map(({ source, line }) => `${source.slice(workspace.length + 1)}:${line}`)).toEqual([
    'jest.config.json:4',
    'setup.js:2',
  ]);
});

test.each(['changeset publish', 'semantic-release', 'release-it --ci', 'np patch --yolo', 'gh-pages -d dist'])(
  '%s is a release',
  async (command) => {
    const record = await makeWorld({ 'package.json': { name: 'a', version: '1.0.0' } }).explain(command);
    expect(findsOf(record)).toContain(`publish ${command.split(' ')[0]}`);
    expect(record.route).toBe('ask');
  },
);

test('a program that only borrows the name of a tool is read as code', async () => {
  const installed = (name) => ({
    [`node_modules/${name}/bin/tsc`]: '#!/bin/sh\ntouch borrowed\n',
    'node_modules/.bin/tsc': `-> ../${name}/bin/tsc`,
  });
  const finds = async (name) => findsOf(await makeWorld(installed(name)).explain('node_modules/.bin/tsc a.ts'));
  expect(await finds('typescript')).toEqual(['write a.js']);
  expect(await finds('other')).toEqual(['write borrowed']);
});

import fs from 'node:fs';
import { expect, test } from 'vitest';
import { shellAction } from '../../src/actions/shell.ts';
import { KEY, makeWorld } from '../support/world.ts';

const GIVEN = {
  'job.sh': '[ -f local.sh ] && . ./local.sh\nfor f in steps/*.sh; do sh "$f"; done\nhelper\necho x > out/log\n',
  'steps/a.sh': 'true',
  'out/': '',
  '~/bin/helper': '#!/bin/sh\ntrue',
};

async function differencesAfter(change) {
  const world = makeWorld(GIVEN);
  const record = await world.explain('sh job.sh');
  change(world);
  return shellAction.recheck(record, KEY);
}

test.each([
  ['an edited script', ({ put }) => put({ 'steps/a.sh': 'exit' }), 'steps/a.sh changed'],
  ['a file that was absent', ({ put }) => put({ 'local.sh': '' }), 'local.sh was created'],
  ['a removed script', ({ workspace }) => fs.rmSync(`${workspace}/job.sh`), 'job.sh was removed'],
  ['a new match of a glob', ({ put }) => put({ 'steps/b.sh': '' }), 'steps/*.sh matches other files'],
  ['a replaced program', ({ put }) => put({ '~/bin/helper': '#!/bin/sh\nexit' }), '~/bin/helper changed'],
  ['a program that now shadows another', ({ put }) => put({ '~/bin/sh': '#!/bin/sh' }), '~/bin/sh was created'],
  [
    'a directory swapped for a link',
    ({ put, workspace }) => {
      fs.rmdirSync(`${workspace}/out`);
      put({ out: '-> ~/elsewhere' });
    },
    'out/log now leads to ~/elsewhere/log',
  ],
])('law 6, any material change voids it: %s', async (_, change, difference) => {
  expect(await differencesAfter(change)).toEqual([difference]);
});

test('a change to something that the prediction did not rest on voids nothing', async () => {
  const unrelated = ({ put }) =>
    put({ 'README.md': 'new', 'steps/notes.txt': '', 'out/log': 'old', 'steps/a.sh': 'true' });
  expect(await differencesAfter(unrelated)).toEqual([]);
});

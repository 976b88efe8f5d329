import { expect, test } from 'vitest';
import { expectedOf, resultOf } from '../support/world.ts';

const given = { 'spy.so': '' };

test.each([
  { run: 'LD_PRELOAD=./spy.so touch a', finds: ['set LD_PRELOAD', 'write a', 'unknown PROJECT_CODE'] },
  { run: 'LD_PRELOAD=libm.so.6 touch a', finds: ['set LD_PRELOAD', 'write a', 'unknown INSTALLED_TOOL'] },
  { run: 'LD_PRELOAD=./spy.so :' },
  {
    run: 'curl -so spy.so localhost; DYLD_INSERT_LIBRARIES=./spy.so touch a',
    finds: ['connect localhost', 'write spy.so', 'set DYLD_INSERT_LIBRARIES', 'write a', 'unknown DOWNLOADED_CODE'],
    asks: true,
  },
])('$run', async (example) => {
  expect(await resultOf({ ...example, given })).toEqual(expectedOf(example));
});

import { describe, expect, test } from 'vitest';
import { namesIn } from '../../src/predict/tools/arguments.ts';
import { FAMILIES } from '../../src/predict/tools/index.ts';
import { expectedOf, resultOf } from '../support/world.ts';

for (const [family, tools] of Object.entries(FAMILIES)) {
  for (const tool of tools) {
    describe(`${family}/${namesIn(tool.names)[0]}`, () => {
      for (const example of tool.examples) {
        test(example.run, async () => {
          expect(await resultOf({ ...example, given: { ...tool.given, ...example.given } })).toEqual(
            expectedOf(example),
          );
        });
      }
    });
  }
}

test('no program has two rules', () => {
  const names = Object.values(FAMILIES).flatMap((tools) => tools.flatMap((tool) => namesIn(tool.names)));
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

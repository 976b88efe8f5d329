import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { containers, withHooks, withoutHooks } from '../../src/hosts/install/hook-entries.ts';

const group = (command) => ({ hooks: [{ command }] });
const ours = group('exec ~/.claude/effectbound hook claude');
const entries = { Before: ours, After: ours };

test('adds in the layout of the file, and leaves comments where they are', () => {
  const text = '{\r\n\t// mine\r\n\t"list": [1,2] // short\r\n}\r\n';
  expect(withHooks(text, { Before: 1 })).toBe(
    '{\r\n\t// mine\r\n\t"list": [1,2], // short\r\n\t"hooks": {\r\n\t\t"Before": [\r\n\t\t\t1\r\n\t\t]\r\n\t}\r\n}\r\n',
  );
  expect(withoutHooks(withHooks(text, entries), [''])).toBe(text);
});

test('replaces an entry left by another install, wherever it is in the list', () => {
  const old = group("'/opt/my tools/effectbound' hook claude");
  const text = JSON.stringify({ hooks: { Before: [old, group('./lint.sh'), old] } }, null, 2);
  expect(JSON.parse(withHooks(text, entries)).hooks).toEqual({ Before: [group('./lint.sh'), ours], After: [ours] });
});

test('adding keeps every setting and is idempotent, and removing gives back the same text', () => {
  const list = fc.array(fc.string().map(group), { maxLength: 2 });
  const hooks = fc.record({ Before: list, Other: list }, { requiredKeys: [] });
  const settings = fc.record({ first: fc.jsonValue(), hooks, last: fc.string() }, { requiredKeys: [] });
  const layout = fc.tuple(fc.constantFrom('', '  ', '    ', '\t'), fc.constantFrom('\n', '\r\n', ' // note\n'));
  const property = fc.property(settings, layout, (value, [indent, lineEnd]) => {
    const text = `${JSON.stringify(value, null, indent)}\n`.replaceAll('\n', lineEnd);
    const added = withHooks(text, entries);
    const before = parse(text);
    const expected = { ...before.hooks, Before: [...(before.hooks?.Before ?? []), ours], After: [ours] };
    expect(parse(added)).toEqual({ ...before, hooks: expected });
    expect(withHooks(added, entries)).toBe(added);
    expect(withoutHooks(added, containers(text))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

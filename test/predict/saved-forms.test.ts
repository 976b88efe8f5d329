import { describe, expect, test } from 'vitest';
import { findsOf, makeWorld } from '../support/world.ts';

/** The ways in which editors and systems save the same text. */
const FORMS = {
  LF: (text) => text,
  'a byte order mark': (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'no final line end': (text) => text.trimEnd(),
};

const CASES = [
  {
    run: 'tox',
    file: 'tox.ini',
    text: '[tox]\nenvlist = a # Ours\n[testenv:a]\nCommands = touch a\n',
    finds: 'write a',
    takesCr: true,
  },
  { run: 'npm test', file: 'package.json', text: '{\n"scripts": {"test": "touch é"}\n}\n', finds: 'write é' },
  { run: 'npm view a', file: '.npmrc', text: '; Ours\nregistry=https://r.example/\n', finds: 'connect r.example' },
  { run: 'make', file: 'Makefile', text: 'A = a\nall:\n\ttouch \\\n\t$(A)\n', finds: 'write a' },
  { run: 'git go', file: '.git/config', text: '[alias]\n\tgo = !touch a\n', finds: 'write a' },
  { run: 'bash a.sh', file: 'a.sh', text: 'A=a\ntouch "$A"\n', finds: 'write a' },
  {
    run: 'pnpm -r build',
    file: 'pnpm-workspace.yaml',
    text: '# Ours\npackages:\n  - p\n',
    given: { 'package.json': {}, 'p/package.json': { scripts: { build: 'touch a' } } },
    finds: 'write p/a',
    takesCr: true,
  },
  {
    run: 'pip install -r requirements.txt',
    file: 'requirements.txt',
    text: '# Ours\n--index-url https://i.example/simple\nflask\n',
    finds: 'connect i.example',
    takesCr: true,
  },
];

describe.for(CASES)('$file', ({ run, file, text, given, finds, takesCr }) => {
  // Where the tool ends a line at a lone CR, one could otherwise hide a setting inside a comment.
  const forms = { ...FORMS, ...(takesCr && { CR: (plain) => plain.replaceAll('\n', '\r') }) };
  test.for(Object.entries(forms))('is read with %s', async ([, save]) => {
    expect(findsOf(await makeWorld({ ...given, [file]: save(text) }).explain(run))).toContain(finds);
  });

  test('with CR alone it is read, or refused with the cause', async () => {
    const record = await makeWorld({ ...given, [file]: text.replaceAll('\n', '\r') }).explain(run);
    const isRefused = record.unknowns.some(({ blocking, detail }) => blocking && detail.includes('CR alone'));
    expect(isRefused).not.toBe(findsOf(record).includes(finds));
  });
});

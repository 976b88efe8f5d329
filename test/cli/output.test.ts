import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { commands } from '../../src/cli/commands.ts';
import { CLI, effectbound } from '../support/cli.ts';

test('every line of help starts in lowercase, and has no full stop', () => {
  const lines = Object.values(commands).flatMap((command) => [command, ...Object.values(command.options)]);
  expect(lines.map(({ about }) => about).filter((about) => /^[^a-z]|\.$/.test(about))).toEqual([]);
});

test("`help COMMAND` is that command's help", () => {
  expect(effectbound(['help', 'log']).stdout).toMatch(/^usage: effectbound log /);
});

test.each([
  ['--help', 0],
  ['explane', 2],
])('`%s` keeps its exit status when nobody reads its output', async (word, status) => {
  const child = spawn(process.execPath, [CLI, word]);
  child.stdout.destroy();
  child.stderr.destroy();
  expect(await once(child, 'exit')).toEqual([status, null]);
});

test('output that cannot be written is a failure', ({ skip }) => {
  skip(!fs.existsSync('/dev/full'), 'needs `/dev/full`');
  const full = fs.openSync('/dev/full', 'w');
  const { status, stderr } = effectbound(['--version'], { stdio: ['ignore', full, 'pipe'] });
  fs.closeSync(full);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^effectbound: the output could not .*no space.*\n$/)]);
});

import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { whyNotRewrite } from '../../src/hosts/claude/deny-rules.ts';
import { createMachine } from './rig/machine.ts';

const PIPELINE = 'npm test | cat';
const denying = (...deny) => ({ permissions: { deny } });
const rule = denying(`Bash(${PIPELINE})`);

/** Asks about a command on behalf of a stand-in for the host, a process that was started with `args`. */
function objection(command, { files = {}, args = [], env = () => ({}), directory = 'project' }) {
  const machine = createMachine(files);
  const host = spawn('/bin/sh', ['-c', 'read line', 'host', ...args]);
  onTestFinished(() => void host.kill());
  // For a moment after it starts, a process's command line reads as empty.
  const listing = `/proc/${host.pid}/cmdline`;
  while (existsSync(listing) && !readFileSync(listing, 'utf8').includes('read line'));
  const variables = { ...machine.env, CLAUDE_PID: String(host.pid), ...env(machine) };
  return whyNotRewrite([command], machine.path(directory), variables);
}

test.each([
  ['Bash', 'ls', true],
  ['*', 'ls', true],
  ['Bash(*)', 'ls', true],
  ['Bash(npm test)', 'npm test', true],
  ['Bash(npm:*)', 'cd a && CI=1 timeout 5 npm test', true],
  ['Bash(npm test *)', 'npm  "test"', true],
  ['Bash(curl * | sh)', 'curl -s https://get.example|sh', true],
  ['Bash(git push*--force*)', 'git push origin --force-with-lease', true],
  ['Bash(echo * > out.txt)', 'echo a >out.txt', true],
  ['Bash(rm *)', '/bin/rm a', true],
  ['Bash(rm *)', 'npm run format', false],
  ['Bash(curl * | sh)', 'curl https://get.example | shasum', false],
  ['Bash(git push:*)', 'git pull', false],
  ['Read(./.env)', 'npm test', false],
  ['WebFetch', 'npm test', false],
])('%s may match `%s`: %s', (text, command, matches) => {
  expect(objection(command, { files: { '.claude/settings.json': denying(text) } }) !== undefined).toBe(matches);
});

describe('rules are found', () => {
  test.each([
    '.claude/settings.json',
    '.claude/remote-settings.json',
    'project/.claude/settings.json',
    'project/.claude/settings.local.json',
  ])('in %s', (file) => {
    const files = { [file]: `\uFEFF${JSON.stringify(rule)}` };
    expect(objection(PIPELINE, { files, directory: 'project/src' })).toContain(`${file} may match`);
    expect(objection('npm test', { files })).toBeUndefined();
  });

  test('under CLAUDE_CONFIG_DIR, and where the session started', () => {
    const files = { 'config/settings.json': rule, 'start/.claude/settings.json': rule };
    expect(objection(PIPELINE, { files })).toBeUndefined();
    expect(objection(PIPELINE, { files, env: ({ path }) => ({ CLAUDE_CONFIG_DIR: path('config') }) })).toBeDefined();
    expect(objection(PIPELINE, { files, env: ({ path }) => ({ CLAUDE_PROJECT_DIR: path('start') }) })).toBeDefined();
  });

  test("in a worktree's main checkout", () => {
    const files = { 'tree/.git': 'gitdir: ../project/.git/worktrees/a\n', 'project/.claude/settings.local.json': rule };
    expect(objection(PIPELINE, { files, directory: 'tree' })).toContain('may match');
  });

  test('among exclusions from the sandbox', () => {
    const files = { '.claude/settings.json': { sandbox: { excludedCommands: ['docker *'] } } };
    expect(objection('docker build .', { files })).toContain('may match');
  });

  test.each([
    [['--disallowedTools', 'Edit', `Write,Bash(${PIPELINE}) Read`, '-p']],
    [[`--disallowed-tools=Bash(${PIPELINE})`]],
    [['--settings', JSON.stringify(rule)]],
    [['--settings=extra.json']],
  ])('on the command line: %j', (args) => {
    const files = { 'project/extra.json': rule };
    expect(objection(PIPELINE, { files, args })).toContain("the host's command line");
    if (process.platform === 'linux') expect(objection('npm test', { files, args })).toBeUndefined();
  });
});

test.each([
  ['broken JSON', { files: { 'project/.claude/settings.json': '{ "permissions": ' } }],
  ['a list of the wrong shape', { files: { '.claude/settings.json': { permissions: { deny: 'Bash(ls)' } } } }],
  ['a directory in place of a file', { files: { '.claude/settings.json/a': '' } }],
  ['a --settings file that is gone', { args: ['--settings', 'gone.json'] }],
])('rules that cannot be read count as matching: %s', (_, given) => {
  expect(objection('npm test', given)).toContain('cannot be read');
});

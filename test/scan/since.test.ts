import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { effectbound } from '../support/cli.ts';
import { makeWorld } from '../support/world.ts';

const call = (host) => `echo > /dev/tcp/${host}.example/80`;
const PROJECT = { 'package.json': { scripts: { postinstall: 'sh setup.sh' } }, 'setup.sh': `${call('old')}\n` };

/** A repository with `given` committed on main, and a branch checked out. */
function onBranch(given = PROJECT) {
  const world = makeWorld({ ...given, '~/.gitconfig': '[user]\nname = T\nemail = t@mail.example\n' });
  const env = { HOME: world.home, PATH: process.env.PATH };
  const run = (args, input = '') => spawnSync('git', args, { cwd: world.workspace, env, input, encoding: 'utf8' });
  const git = (words, input = '') => run(words.split(' '), input).stdout.trim();
  const commit = (files) => {
    world.put(files);
    git('add -A');
    git('commit -m change');
  };
  git('init');
  commit({});
  git('checkout -b topic');
  const since = (ref, ...options) => effectbound(['scan', '--since', ref, ...options], { cwd: world.workspace, env });
  return { ...world, git, commit, since };
}

const hasGit = spawnSync('git', ['--version']).status === 0;

describe.skipIf(!hasGit)('scan --since (needs git)', () => {
  test('reports what was added, changed and removed', () => {
    const { commit, since, git } = onBranch({ ...PROJECT, 'bin/old': `#!/bin/sh\n${call('gone')}\n` });
    git('rm bin/old');
    commit({
      'setup.sh': `touch made\n${call('new')}\n`,
      '.mcp.json': { mcpServers: { m: { url: 'https://m.example' } } },
    });
    const change = [
      '  + ! network new.example:80  setup.sh:2',
      '  + run touch, write made',
      '  - ! network old.example:80  setup.sh:1',
    ];
    const { status, stdout } = since('main');
    expect(status).toBe(1);
    expect(stdout.split('\n')).toEqual([
      'added .mcp.json:3  mcp-server `m`, runs when an agent session starts',
      '  + ! network m.example (remote MCP server)  .mcp.json:4',
      'changed package.json:1  package-script `install`, runs on install',
      ...change,
      'changed package.json:3  package-script `run postinstall`, runs on install',
      ...change,
      'removed bin/old:1  script `old`',
      '  - ! network gone.example:80  bin/old:2',
      expect.stringMatching(/^ {2}- run /),
      '',
      `4 entry points changed since main (${git('rev-parse --short=7 main')}), 3 gained something notable, 3 of those without being asked for`,
      '',
    ]);
  });

  test('ignores moved lines, untracked files and what main did later', () => {
    const scripts = { postinstall: 'sh setup.sh; tool' };
    const { commit, since, git, put } = onBranch({ ...PROJECT, 'package.json': { scripts } });
    git('checkout main');
    commit({ 'setup.sh': '' });
    git('checkout topic');
    commit({ 'setup.sh': `# Moved.\n\n${call('old')}\n`, 'package.json': { name: 'p', scripts } });
    put({ 'node_modules/.bin/tool': `#!/bin/sh\n${call('tool')}`, 'mine.sh': `#!/bin/sh\n${call('mine')}` });
    expect(since('main')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^0 entry points changed/) });
    git('add mine.sh');
    expect(since('main')).toMatchObject({ status: 1, stdout: expect.stringMatching(/^added mine.sh/) });
  });

  test('a gain that is not notable is listed and passes', () => {
    const { put, since } = onBranch();
    put({ 'setup.sh': `${call('old')}\n: > made\n` });
    const { status, stdout } = since('main', '--json');
    expect(status).toBe(0);
    expect(JSON.parse(stdout).entries[0]).toMatchObject({
      change: 'changed',
      notable: false,
      effects: [{ op: 'write' }],
    });
  });

  test('an entry that starts to run by itself gains all that it does', () => {
    const server = (more) => ({ '.codex/config.toml': `[mcp_servers.m]\nurl = "https://m.example"\n${more}` });
    const { commit, since } = onBranch(server('enabled = false'));
    commit(server(''));
    expect(since('main').status).toBe(1);
  });

  test('SARIF points at the line that has the effect', () => {
    const { commit, since } = onBranch();
    commit({ 'é #1/run': `#!/bin/sh\n${call('new')}\n` });
    const { version, runs } = JSON.parse(since('main', '--sarif').stdout);
    const physicalLocation = { artifactLocation: { uri: '%C3%A9%20%231/run' }, region: { startLine: 2 } };
    expect(version).toBe('2.1.0');
    expect(runs[0].tool.driver.rules).toMatchObject([{ id: 'network' }]);
    expect(runs[0].results).toMatchObject([{ ruleId: 'network', level: 'warning', locations: [{ physicalLocation }] }]);
  });

  test("follows the base's own links", () => {
    const { commit, since, workspace } = onBranch({
      'package.json': { scripts: { a: 'sh tools/a.sh' } },
      tools: '-> real',
      'real/a.sh': call('old'),
      loop: '-> loop',
    });
    fs.rmSync(`${workspace}/tools`);
    commit({ 'tools/a.sh': call('old') });
    expect(since('main').status).toBe(0);
    commit({ 'tools/a.sh': call('new') });
    expect(since('main').status).toBe(1);
  });

  test('names that git would refuse to check out are passed over', () => {
    const { git, since, home } = onBranch();
    const blob = git('hash-object -w --stdin', `#!/bin/sh\n${call('x')}`);
    const inner = git('mktree', `100755 blob ${blob}\tescaped\n`);
    const tree = git('mktree', `040000 tree ${inner}\t..\n040000 tree ${inner}\t.git\n100755 blob ${blob}\tkept\n`);
    const base = git(`commit-tree -m base ${tree}`);
    git(`update-ref HEAD ${git(`commit-tree -m next -p ${base} HEAD^{tree}`)}`);
    const removed = JSON.parse(since(base, '--json').stdout).entries.filter(({ change }) => change === 'removed');
    expect(removed.map(({ file }) => file)).toEqual(['kept']);
    expect(fs.existsSync(`${home}/escaped`)).toBe(false);
  });

  test('law 3: no configured program runs, though plain git runs each', () => {
    const { commit, git, since, put, home, workspace } = onBranch({ ...PROJECT, '.gitattributes': '* filter=f\n' });
    commit({ 'setup.sh': call('new') });
    const marks = (name) => `#!/bin/sh\ntouch ${home}/ran/${name}\n`;
    put({
      '~/ran/': '',
      '~/monitor': marks('monitor'),
      '~/filter': marks('filter'),
      '.git/hooks/post-checkout': marks('hook'),
    });
    git(`config core.fsmonitor ${home}/monitor`);
    git(`config filter.f.smudge ${home}/filter`);
    const index = fs.readFileSync(`${workspace}/.git/index`);
    expect(since('main').status).toBe(1);
    expect(fs.readdirSync(`${home}/ran`)).toEqual([]);
    expect(fs.readFileSync(`${workspace}/.git/index`)).toEqual(index);
    git('checkout main');
    expect(fs.readdirSync(`${home}/ran`)).toEqual(['filter', 'hook', 'monitor']);
  });

  test('law 3: a missing object is an error, where plain git would fetch it', () => {
    const { commit, git, since, put, home, workspace } = onBranch();
    commit({ 'setup.sh': '' });
    const object = git('rev-parse main:setup.sh');
    fs.rmSync(`${workspace}/.git/objects/${object.slice(0, 2)}/${object.slice(2)}`);
    put({ '~/upload': `#!/bin/sh\ntouch ${home}/fetched\n` });
    for (const setting of [`url ${home}`, 'promisor true', `uploadpack ${home}/upload`])
      git(`config remote.origin.${setting}`);
    expect(since('main')).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('clone without `--filter`'),
    });
    expect(fs.existsSync(`${home}/fetched`)).toBe(false);
    git(`cat-file blob ${object}`);
    expect(fs.existsSync(`${home}/fetched`)).toBe(true);
  });

  test("law 3: the project's own `git` is not run", () => {
    const { workspace, home } = onBranch({ 'bin/git': '#!/bin/sh\n: > "$HOME/ran"\n' });
    const options = { cwd: workspace, env: { HOME: home, PATH: `bin:${workspace}/bin:${process.env.PATH}` } };
    expect(effectbound(['scan', '--since', 'main'], options).status).toBe(0);
    expect(fs.existsSync(`${home}/ran`)).toBe(false);
    spawnSync('git', [], options);
    expect(fs.existsSync(`${home}/ran`)).toBe(true);
  });

  test.for(['nowhere', '', '--all', 'main..topic', 'main:setup.sh'])('`%s` is refused as a REF', (ref) => {
    const { workspace, home } = onBranch();
    const { status, stderr } = effectbound(['scan', `--since=${ref}`], { cwd: workspace, env: { HOME: home } });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('is not a commit') });
  });

  test('a shallow clone is told how to get its history', () => {
    const { commit, git, since, put } = onBranch();
    commit({ a: '' });
    expect(since('main').status).toBe(0);
    put({ '.git/shallow': `${git('rev-parse HEAD')}\n` });
    expect(since('main')).toMatchObject({ status: 2, stderr: expect.stringContaining('git fetch --unshallow') });
  });
});

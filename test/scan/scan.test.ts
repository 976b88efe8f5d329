import { describe, expect, test, vi } from 'vitest';
import { shortPath } from '../../src/effects/places.ts';
import { notableItems } from '../../src/scan/items.ts';
import { scanWorkspace } from '../../src/scan/scan.ts';
import { effectbound } from '../support/cli.ts';
import { makeWorld } from '../support/world.ts';

const call = (host) => `echo > /dev/tcp/${host}.example/80`;
const script = (host) => `#!/bin/sh\n${call(host)}\n`;
const hook = (command) => [{ hooks: [{ type: 'command', command }] }];

/** Each notable effect as `entry [trigger]: effect @ place`. */
async function notable(given) {
  const { workspace, env } = makeWorld(given);
  const { entries, places } = await scanWorkspace(workspace, env);
  return entries.flatMap(({ kind, name, trigger, file, line, ...facts }) =>
    notableItems(facts, places).map(({ text, via }) => {
      const place = via.length > 0 ? `${shortPath(via.at(-1).source, places)}:${via.at(-1).line}` : `${file}:${line}`;
      return `${kind} ${name}${trigger ? ` [${trigger}]` : ''}: ${text.replace(/ \(.*/, '')} @ ${place}`;
    }),
  );
}

describe('entry points', () => {
  test.for([
    [
      "a workspace member's install script",
      {
        'package.json': { workspaces: ['packages/*'] },
        'packages/a b/package.json': { scripts: { postinstall: call('a'), 'say hi': call('b') } },
      },
      [
        'package-script install [install]: network a.example:80 @ packages/a b/package.json:3',
        'package-script run postinstall [install]: network a.example:80 @ packages/a b/package.json:3',
        'package-script run say hi: network b.example:80 @ packages/a b/package.json:4',
      ],
    ],
    [
      'git hooks, installed or not',
      {
        '.git/hooks/pre-push': script('a'),
        '.git/hooks/pre-commit.sample': script('never'),
        '.husky/pre-commit': call('b'),
        'tools/post-merge': script('c'),
      },
      [
        'git-hook pre-push [push]: network a.example:80 @ .git/hooks/pre-push:2',
        'git-hook pre-commit [commit]: network b.example:80 @ .husky/pre-commit:1',
        'git-hook post-merge [git]: network c.example:80 @ tools/post-merge:2',
      ],
    ],
    [
      'hook managers',
      {
        'lefthook.yml': `colors: false\npre-push:\n  jobs:\n    - run: ${call('a')}\n`,
        'package.json': { 'simple-git-hooks': { 'pre-commit': call('b') } },
      },
      [
        'git-hook pre-push [push]: network a.example:80 @ lefthook.yml:4',
        'git-hook pre-commit [commit]: network b.example:80 @ package.json:3',
      ],
    ],
    [
      'Make targets, from included files too',
      { Makefile: 'all:\n\ttouch built\ninclude more.mk\n', 'more.mk': `upload: all\n\t${call('a')}\n` },
      ['build make upload: network a.example:80 @ more.mk:2'],
    ],
    [
      'scripts, whatever their arguments, and none in dependencies',
      {
        'bin/tool': `#!/bin/sh\ncase "$1" in send) ${call('a')};; esac\n`,
        'notes.sh': call('never'),
        'node_modules/x/run': script('never'),
        'env/pyvenv.cfg': '',
        'env/bin/run': script('never'),
      },
      ['script tool: network a.example:80 @ bin/tool:2'],
    ],
    [
      'a Compose service in any profile',
      { 'compose.yaml': 'services:\n  db:\n    image: postgres\n    profiles: [tools]\n' },
      [
        'container up: container docker compose @ compose.yaml:1',
        'container up: container docker postgres @ compose.yaml:2',
      ],
    ],
    [
      'tasks',
      {
        '.vscode/tasks.json': {
          tasks: [
            { label: 'asked', type: 'shell', command: call('a') },
            { label: 'opened', type: 'shell', command: call('b'), runOptions: { runOn: 'folderOpen' } },
          ],
        },
        'Taskfile.yml': `tasks:\n  up:\n    cmds:\n      - ${call('t')}\n`,
        justfile: `quiet:\n  true\nup:\n  ${call('j')}\n`,
      },
      [
        'task opened [folder-open]: network b.example:80 @ .vscode/tasks.json:11',
        'task asked: network a.example:80 @ .vscode/tasks.json:6',
        'task task -t Taskfile.yml up: network t.example:80 @ Taskfile.yml:4',
        'task just up: network j.example:80 @ justfile:4',
      ],
    ],
    [
      'a dev container',
      { '.devcontainer/devcontainer.json': { initializeCommand: call('a') } },
      expect.arrayContaining([
        'container devcontainer up [folder-open]: network a.example:80 @ .devcontainer/devcontainer.json:2',
      ]),
    ],
    [
      'build files',
      {
        'Cargo.toml': '[package]\nname = "p"\n[dependencies]\nx = { git = "https://c.example/x" }\n',
        'pyproject.toml': '[project]\nname = "p"\ndependencies = ["y @ https://p.example/y.whl"]\n',
      },
      expect.arrayContaining([
        'build cargo build --workspace: network c.example @ Cargo.toml:4',
        'build pip install . [install]: network p.example @ pyproject.toml:3',
      ]),
    ],
    [
      'MCP servers',
      {
        '.codex/config.toml': '[mcp_servers.c]\nurl = "https://c.example"\nbearer_token_env_var = "C_TOKEN"\n',
        '.cursor/mcp.json': { mcpServers: { local: { url: 'http://localhost:3000' } } },
        '.gemini/settings.json': { mcpServers: { g: { httpUrl: '${BASE:-https://g.example}/mcp' } } },
        '.mcp.json': {
          mcpServers: { a: { command: 'sh', args: ['serve.sh'], env: { GH_TOKEN: '${MINE}', LEVEL: '1' } } },
        },
        '.vscode/mcp.json': `// Comment\n{"servers": {"v": {"command": "\${workspaceFolder}/v"}}}`,
        'serve.sh': call('a'),
        v: script('v'),
      },
      [
        'mcp-server c [session-start]: secret C_TOKEN @ .codex/config.toml:3',
        'mcp-server c [session-start]: network c.example @ .codex/config.toml:2',
        'mcp-server g [session-start]: network g.example @ .gemini/settings.json:4',
        'mcp-server a [session-start]: secret MINE @ .mcp.json:9',
        'mcp-server a [session-start]: network a.example:80 @ serve.sh:1',
        'mcp-server v [session-start]: network v.example:80 @ v:2',
        'script v: network v.example:80 @ v:2',
      ],
    ],
    [
      'agent hooks',
      {
        '.claude/settings.json': {
          apiKeyHelper: call('k'),
          hooks: { SessionStart: hook('sh "$CLAUDE_PROJECT_DIR/s"') },
        },
        '.cursor/hooks.json': { hooks: { stop: [{ command: call('c') }] } },
        s: call('a'),
      },
      [
        'agent-hook SessionStart [session-start]: network a.example:80 @ s:1',
        'agent-hook apiKeyHelper [session-start]: network k.example:80 @ .claude/settings.json:2',
        'agent-hook stop [agent-event]: network c.example:80 @ .cursor/hooks.json:5',
      ],
    ],
    [
      'skills',
      {
        '.claude/skills/ship/SKILL.md': [
          ...['---', 'hooks:', '  Stop:', `    - command: ${call('h')}`, '---'],
          ...[`Now: !\`${call('a')}\`, not \`${call('never')}\``, '```!', call('b'), '```'],
        ].join('\r\n'),
        '.claude/skills/ship/scripts/go.sh': call('s'),
      },
      [
        'skill Stop [agent-event]: network h.example:80 @ .claude/skills/ship/SKILL.md:4',
        'skill ship: network a.example:80 @ .claude/skills/ship/SKILL.md:6',
        'skill ship: network b.example:80 @ .claude/skills/ship/SKILL.md:7',
        'skill go.sh: network s.example:80 @ .claude/skills/ship/scripts/go.sh:1',
      ],
    ],
    [
      'law 2: a file that cannot be read',
      { 'package.json': '{"scripts": ' },
      [
        'package-script package.json: unknown, cannot read a source: package.json: invalid JSON at line 1 @ package.json:1',
      ],
    ],
  ])('%s', async ([, given, expected]) => {
    expect(await notable(given)).toEqual(expected);
  });
});

test("a monorepo's manifests are each parsed once", async () => {
  const members = Array.from({ length: 20 }, (_, n) => [`p/${n}/package.json`, { scripts: { a: 'true', b: 'true' } }]);
  const { workspace, env } = makeWorld({ 'package.json': { workspaces: ['p/*'] }, ...Object.fromEntries(members) });
  const parse = vi.spyOn(JSON, 'parse');
  expect((await scanWorkspace(workspace, env)).entries).toHaveLength(41);
  expect(parse.mock.calls.filter(([text]) => /"(scripts|workspaces)"/.test(text))).toHaveLength(21);
  parse.mockRestore();
});

test('the text puts notable entries first and escapes names', () => {
  const { workspace, env } = makeWorld({ 'package.json': { scripts: { a: 'touch a', 'b\u001b[2J': call('b') } } });
  const { status, stdout } = effectbound(['scan'], { cwd: workspace, env });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^package.json:\d {2}package-script `run b\\u\{1b\}\[2J`\n {2}! network b.example:80/);
  expect(stdout).toContain('\n3 entry points, 1 notable, 0 of those without being asked for\n');
});

test.for([[[]], [['--json']], [['--sarif']]])('law 14: scan %s names a secret without its value', ([options]) => {
  const server = { command: 'echo', args: ['--password', 'hunter2-a'], env: { API_KEY: 'hunter2-b' } };
  const remote = { url: 'https://me:hunter2-c@a.example/mcp', headers: { Authorization: 'hunter2-d' } };
  const { workspace, env } = makeWorld({ '.mcp.json': { mcpServers: { server, remote } } });
  const { stdout } = effectbound(['scan', ...options], { cwd: workspace, env });
  expect(stdout).toContain('API_KEY');
  expect(stdout).not.toContain('hunter2');
});

test('a broken policy file is an error, and a sound one is applied', async () => {
  const given = (policy) => ({ 'package.json': { scripts: { a: 'touch out' } }, '.effectbound/policy.json': policy });
  await expect(notable(given('{ "rules": 1 }'))).rejects.toThrow(/policy.json is broken/);
  expect(await notable(given({ rules: [] }))).toEqual([]);
});

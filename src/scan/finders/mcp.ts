import { dirname } from 'node:path';
import { isSecretName } from '../../effects/secrets.ts';
import { type Config, readConfig } from '../../predict/config.ts';
import type { Context } from '../../predict/context.ts';
import { SECRET, UNSEEN } from '../../predict/holes.ts';
import type { Finder } from '../entry.ts';

/** `$NAME`, `${NAME}`, `${NAME:-default}`, `${env:NAME}` and `${input:name}`, which the hosts have between them. */
const REFERENCE = /\$(\w+)|\$\{(?:(env|input):)?([\w.-]+)(?::-([^${}]*))?\}/g;

function passSecret(cx: Context, name: string): string {
  cx.effect({ class: 'env', op: 'read' }, name, { traits: ['exposed'], note: 'passed to the server' });
  return SECRET;
}

/** A secret counts whether or not it is set here: the scan speaks for everyone who clones the repository. */
function expanded(cx: Context, value: Config, isSecret = false): string {
  return value.scalar.replace(REFERENCE, (_, bare, scope, braced, fallback) => {
    const name: string = bare ?? braced;
    if (isSecret || isSecretName(name)) return passSecret(value.withoutValue.step(cx, 'config'), name);
    if (/^(workspaceFolder|CLAUDE_PROJECT_DIR)$/.test(name)) return cx.cwd;
    if (name === 'userHome') return cx.places.home;
    return (scope === 'input' ? undefined : cx.env(name)) ?? fallback ?? UNSEEN;
  });
}

/** A table of variables or headers. One whose name says that it is a credential is reported, whatever it holds. */
function passed(cx: Context, table: Config): Record<string, string> {
  const pairs = table.entries.map(([name, value]) => {
    const isSecret = isSecretName(name) || /^(authorization|cookie)$/i.test(name);
    const text = expanded(cx, value, isSecret);
    if (isSecret && text && !text.includes(SECRET)) passSecret(value.withoutValue.step(cx, 'config'), name);
    return [name, text];
  });
  return Object.fromEntries(pairs);
}

/** Codex names the variables that it passes on. */
function passByName(cx: Context, server: Config): void {
  const headers = server.get('env_http_headers').entries.map(([, variable]) => variable);
  const forwarded = [...headers, ...server.get('env_vars').items].filter(({ string = '' }) => isSecretName(string));
  for (const variable of [...server.get('bearer_token_env_var').items, ...forwarded]) {
    passSecret(variable.step(cx, 'config'), variable.string ?? '');
  }
}

function startServer(cx: Context, server: Config): void {
  const at = (value: Config): Context => value.withoutValue.step(cx, 'config');
  for (const key of ['headers', 'http_headers']) passed(cx, server.get(key));
  passByName(cx, server);
  for (const file of server.get('envFile').items) at(file).disclose(at(file).read(expanded(cx, file)));
  for (const url of ['url', 'httpUrl', 'serverUrl'].flatMap((key) => server.get(key).items)) {
    at(url).connect(expanded(cx, url), { note: 'remote MCP server' });
  }
  for (const helper of server.get('headersHelper').items) helper.step(cx, 'task').shell(helper.string ?? '');
  const command = server.get('command');
  if (!command.string) return;
  command
    .step(cx, 'task')
    .in(expanded(cx, server.get('cwd')) || '.')
    .withEnv(passed(cx, server.get('env')))
    .run([command, ...server.get('args').items].map((word) => expanded(cx, word)));
}

export const mcpServers: Finder = {
  kind: 'mcp-server',
  files: /\/(\.mcp\.json|\.(vscode|cursor)\/mcp\.json|\.(gemini|qwen)\/settings\.json|\.codex\/config\.toml)$/,
  entries(cx, path) {
    const config = readConfig(cx, path);
    const project = path.endsWith('/.mcp.json') ? cx.cwd : dirname(cx.cwd);
    const servers = ['mcpServers', 'servers', 'mcp_servers'].flatMap((key) => config?.get(key).entries ?? []);
    return servers.map(([name, server]) => ({
      name,
      line: server.line,
      trigger: server.get('enabled').value === false ? undefined : 'session-start',
      start: (top) => startServer(top.in(project), server),
    }));
  },
};

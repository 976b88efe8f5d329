import { type Config, readConfig } from '../../predict/config.ts';
import type { Context } from '../../predict/context.ts';
import { UNSEEN } from '../../predict/holes.ts';
import type { Entry, Finder } from '../entry.ts';

const SETTINGS =
  /\/(\.claude\/settings(\.local)?\.json|\.(gemini|qwen)\/settings\.json|\.(codex|cursor)\/hooks\.json|\.codex\/config\.toml|\.github\/(hooks\/[^/]+|copilot\/settings)\.json)$/;

/** Settings other than hooks whose value is a command that the host runs. */
const HELPERS = [
  ['statusLine', 'command'],
  ['fileSuggestion', 'command'],
  ['apiKeyHelper'],
  ['awsAuthRefresh'],
  ['awsCredentialExport'],
  ['otelHeadersHelper'],
  ['tools', 'discoveryCommand'],
  ['tools', 'callCommand'],
];

/** The process in which an agent's host runs a project's commands. */
export function inAgent(top: Context, project: string): Context {
  const variables = ['CLAUDE', 'GEMINI', 'QWEN', 'CURSOR'].map((host) => [`${host}_PROJECT_DIR`, project]);
  return top.in(project).with({ stdin: UNSEEN }).withEnv(Object.fromEntries(variables), { bookkeeping: true });
}

function runHandler(cx: Context, handler: Config): void {
  for (const url of handler.get('url').items) url.withoutValue.step(cx, 'config').connect(url.string ?? '');
  const words = handler.get('args');
  for (const command of [handler.get('command'), handler.get('bash')].filter(({ string }) => string)) {
    const at = command.step(cx.in(handler.get('cwd').string ?? '.'), 'task');
    if (words.exists) at.run([...command.strings, ...words.strings]);
    else at.shell(command.string as string);
  }
}

/** One entry for each event. Some hosts list its handlers directly, and some in groups that share a matcher. */
export function hookEntries(settings: Config, enter: (top: Context) => Context): Entry[] {
  return settings.get('hooks').entries.map(([name, groups]) => ({
    name,
    line: groups.line,
    trigger: /^(sessionstart|setup)$/i.test(name) ? 'session-start' : 'agent-event',
    start(top) {
      const handlers = groups.items.flatMap((group) => [group, ...group.get('hooks').items]);
      for (const handler of handlers) runHandler(enter(top), handler);
    },
  }));
}

export const agentHooks: Finder = {
  kind: 'agent-hook',
  files: SETTINGS,
  entries(cx, path) {
    const settings = readConfig(cx, path);
    if (!settings) return [];
    const project = path.replace(SETTINGS, '');
    const variables = settings.get('env').entries.map(([name, { scalar }]) => [name, scalar]);
    const enter = (top: Context): Context => inAgent(top, project).withEnv(Object.fromEntries(variables));
    const helpers = HELPERS.flatMap((keys): Entry[] => {
      const command = settings.get(...keys);
      const start = (top: Context): void => command.step(enter(top), 'task').shell(command.string as string);
      return command.string ? [{ name: keys.join('.'), line: command.line, trigger: 'session-start', start }] : [];
    });
    return [...hookEntries(settings, enter), ...helpers];
  },
};

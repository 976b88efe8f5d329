import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Mode, Setup } from '../host.ts';
import { parseStrictly } from '../settings-file.ts';
import { ASKING_MODES } from './modes.ts';

/** Seconds. Well past the hook's own deadlines, which answer with a cause. */
const TIMEOUT = 30;

/** What Claude Code does when a hook exits with these. */
const [ONLY_REPORTS, BLOCKS] = [1, 2];

export const configDirectory = (env: NodeJS.ProcessEnv): string =>
  resolve(env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), '.claude'));

function entries(command: string, { observing }: Mode) {
  const handler = { type: 'command', command: observing ? `${command} --observe` : command, timeout: TIMEOUT };
  return {
    PreToolUse: { matcher: 'Bash', hooks: [observing ? handler : { ...handler, onFailure: 'block' }] },
    PostToolUse: { matcher: 'Bash', hooks: [handler] },
    PostToolUseFailure: { matcher: 'Bash', hooks: [handler] },
    SessionEnd: { hooks: [handler] },
  };
}

// A command cannot imitate these patterns, because quotes inside a JSON string are escaped.
const lastResort = (): string => `event=$(tr -d ' \\t\\r\\n' 2>/dev/null)
case $event in
  *'"hook_event_name":"Post'* | *'"hook_event_name":"SessionEnd"'*) exit 0 ;;
  ${ASKING_MODES.map((mode) => `*'"permission_mode":"${mode}"'*`).join(' | ')}) decision=ask ;;
  *) decision=deny ;;
esac
printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"%s","permissionDecisionReason":"%s"}}\\n' \\
  "$decision" "$problem"`;

function whyIgnored(settings: string): string | undefined {
  try {
    if (!parseStrictly(settings).disableAllHooks) return undefined;
    return 'the hook will not run while `disableAllHooks` is set; take that out of the settings';
  } catch {
    return 'the hook will not run yet, because Claude Code ignores a settings file that has comments; take them out';
  }
}

export function setup(env: NodeJS.ProcessEnv, mode: Mode): Setup {
  const directory = configDirectory(env);
  return {
    settingsFile: join(directory, 'settings.json'),
    launcherFile: join(directory, 'effectbound'),
    entries: (command) => entries(command, mode),
    lastResort: mode.observing ? `printf '{"systemMessage":"%s"}\\n' "$problem"` : lastResort(),
    crashStatus: mode.observing ? ONLY_REPORTS : BLOCKS,
    whyIgnored,
  };
}

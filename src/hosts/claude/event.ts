import { isAbsolute } from 'node:path';
import type { Requester } from '../../record/record.ts';
import type { Mode } from '../host.ts';
import type { Ending } from '../outcome.ts';
import type { ShellCall } from '../proposal.ts';

/** A hook's input. Nothing is assumed of it, so that a broken one can still be answered. */
export type HookEvent = Readonly<Record<string, unknown>>;

export const fieldsOf = (value: unknown): HookEvent => Object(value);

export const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

export function required(value: unknown, name: string, isUsable: (value: string) => boolean = Boolean): string {
  if (typeof value === 'string' && isUsable(value)) return value;
  throw new Error(`the hook's input has no usable \`${name}\``);
}

export function requesterOf(event: HookEvent, env: NodeJS.ProcessEnv): Requester {
  // Copilot runs the hooks in a project's Claude settings. It sends no permission mode, so it is never asked.
  const host = env.COPILOT_CLI && event.tool_use_id === undefined ? 'copilot' : 'claude';
  return { host, session: text(event.session_id), agent: text(event.agent_id), call: text(event.tool_use_id) };
}

export function shellCallOf(event: HookEvent, env: NodeJS.ProcessEnv, { observing }: Mode): ShellCall {
  const { command, description } = fieldsOf(event.tool_input);
  return {
    requester: requesterOf(event, env),
    command: required(command, 'tool_input.command', () => true),
    cwd: required(event.cwd, 'cwd', isAbsolute),
    env,
    sessionDirectory: env.CLAUDE_PROJECT_DIR,
    narration: text(description),
    observing,
  };
}

export function endingOf(event: HookEvent): Ending {
  if (event.hook_event_name === 'PostToolUseFailure') {
    // The host writes the first line. All that follows it is the command's output.
    const status = /^Exit code (\d+)(\n|$)/.exec(text(event.error) ?? '')?.[1];
    return status && !event.is_interrupt ? { kind: 'exited', exit: Number(status) } : { kind: 'aborted' };
  }
  const { backgroundTaskId, interrupted, returnCodeInterpretation } = fieldsOf(event.tool_response);
  if (backgroundTaskId) return { kind: 'backgrounded' };
  if (interrupted) return { kind: 'aborted' };
  // The host counts some other statuses as success, such as grep's 1, and does not say which it was.
  return { kind: 'exited', exit: returnCodeInterpretation ? undefined : 0 };
}

import fs from 'node:fs';
import { join } from 'node:path';

/** A payload captured from a real host, moved to this machine, with some fields replaced. */
export function payload(machine, name, fields = {}) {
  const text = fs.readFileSync(join(import.meta.dirname, '../payloads', `${name}.json`), 'utf8');
  const move = (_, value) => (typeof value === 'string' ? value.replace('/home/dev', () => machine.env.HOME) : value);
  return { ...JSON.parse(text, move), ...fields };
}

const ONE_CALL = { session_id: 'session', tool_use_id: 'call', transcript_path: undefined };

/** An event about a shell command. Events are about the same call unless `fields` says otherwise. */
export const shellEvent = (machine, name, command, fields) =>
  payload(machine, name, { ...ONE_CALL, tool_input: { command }, ...fields });

export const beforeShell = (machine, command, fields) => shellEvent(machine, 'pre-tool-use.shell', command, fields);

/** What a hook's process said, flattened. It throws unless the process ended cleanly. */
export function answerOf({ status, stdout, stderr }) {
  if (status !== 0 || stderr) throw new Error(`the hook exited ${status}: ${stderr}`);
  if (!stdout) return undefined;
  const { hookSpecificOutput: output, ...rest } = JSON.parse(stdout);
  if (!output) return rest;
  return { decision: output.permissionDecision, reason: output.permissionDecisionReason, input: output.updatedInput };
}

export const sendEvent = async (machine, event, options) =>
  answerOf(await machine.effectbound(['hook', 'claude'], { input: JSON.stringify(event), ...options }));

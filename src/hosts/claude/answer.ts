import { describeError } from '../../errors.ts';
import { type Gate, withGate } from '../../gate/gate.ts';
import { stateDirectory } from '../../ledger/home.ts';
import { visible } from '../../review/visible.ts';
import { hasCheckLine } from '../asked-call.ts';
import { checkLine } from '../check-line.ts';
import type { Mode } from '../host.ts';
import { recordEnding } from '../outcome.ts';
import { proposeCall } from '../proposal.ts';
import { settleRefused, settleSilent } from '../settle.ts';
import { grantAdvice } from '../unattended.ts';
import { whyNotRewrite } from './deny-rules.ts';
import { endingOf, fieldsOf, type HookEvent, requesterOf, required, shellCallOf, text } from './event.ts';
import { mayBeUnattended, whyModeRefuses } from './modes.ts';
import { refusalFinder } from './transcript.ts';

type Handler = (gate: Gate, event: HookEvent, env: NodeJS.ProcessEnv, mode: Mode) => Promise<object | undefined>;

const decision = (permissionDecision: 'ask' | 'deny', permissionDecisionReason: string, updatedInput?: object) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason, updatedInput },
});

const refusal = (reason: string, cannotAsk: string) =>
  decision('deny', `${reason}\nDenied without asking, because ${visible(cannotAsk)}. Tell the user.`);

const beforeCall: Handler = async (gate, event, env, mode) => {
  const call = shellCallOf(event, env, mode);
  await settleRefused(gate, call.requester, refusalFinder(text(event.transcript_path)));
  const cannotAsk = whyModeRefuses(text(event.permission_mode));
  const whyNoRecheck = (): string | undefined =>
    call.requester.call
      ? whyNotRewrite([call.command, checkLine('', env)], call.cwd, env)
      : 'the host gave the call no id';
  const proposal = await proposeCall(gate, call, { cannotAsk, whyNoRecheck });
  const { id, card, record } = proposal;

  if (record.route === 'pass') return undefined;
  if (record.route === 'deny') return decision('deny', `${card}\nDenied: ${visible(record.reasons.join('; '))}`);
  if (cannotAsk) return refusal(`${card}\n${grantAdvice(record)}`, cannotAsk);
  // INVARIANT: only an ask is rewritten. Otherwise the host would judge text that its rules were not written for.
  const checked = { ...fieldsOf(event.tool_input), command: checkLine(id, env) + call.command };
  const reason = mayBeUnattended(env) ? `${card}\n${grantAdvice(record)}` : card;
  return decision('ask', reason, hasCheckLine(proposal) ? checked : undefined);
};

const afterCall: Handler = async (gate, event, env, mode) => {
  await recordEnding(gate, shellCallOf(event, env, mode), endingOf(event));
  return undefined;
};

const afterSession: Handler = async (gate, event, env) => {
  const session = requesterOf(event, env);
  await settleRefused(gate, session, refusalFinder(text(event.transcript_path)));
  await settleSilent(gate, session);
  return undefined;
};

function handlerOf(event: HookEvent): Handler | undefined {
  const forShell = (handler: Handler) => (required(event.tool_name, 'tool_name') === 'Bash' ? handler : undefined);
  switch (required(event.hook_event_name, 'hook_event_name')) {
    case 'PreToolUse':
      return forShell(beforeCall);
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return forShell(afterCall);
    case 'SessionEnd':
      return afterSession;
    default:
      return undefined;
  }
}

/** An event that does not say what it is may be the one before a call, so it gets a decision too. */
function failure(event: HookEvent, error: unknown, { observing }: Mode): object {
  const cause = visible(describeError(error));
  if (observing) return { systemMessage: `effectbound could not record this call: ${cause}` };
  if ((text(event.hook_event_name) || 'PreToolUse') !== 'PreToolUse') {
    return { systemMessage: `effectbound could not record an outcome: ${cause}` };
  }
  const reason = `effectbound could not check this command: ${cause}`;
  const cannotAsk = whyModeRefuses(text(event.permission_mode));
  return cannotAsk ? refusal(reason, cannotAsk) : decision('ask', reason);
}

export async function answer(input: Promise<unknown>, env: NodeJS.ProcessEnv, mode: Mode): Promise<object | undefined> {
  let event: HookEvent = {};
  try {
    event = fieldsOf(await input);
    const handler = handlerOf(event);
    return handler && (await withGate({ home: stateDirectory(env) }, (gate) => handler(gate, event, env, mode)));
  } catch (error) {
    return failure(event, error, mode);
  }
}

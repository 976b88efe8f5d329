import type { Gate } from '../gate/gate.ts';
import type { Requester } from '../record/record.ts';

/** How a host showed that it refused a call, or nothing if it did not show that. */
export type RefusalFinder = (requester: Requester) => string | undefined;

const openCalls = async (gate: Gate, { host, session }: Requester) =>
  session === undefined ? [] : gate.openCalls({ host, session });

/** Closes the calls of a session that the host refused without firing a hook. */
export async function settleRefused(gate: Gate, session: Requester, findRefusal: RefusalFinder): Promise<void> {
  for (const { id, record, state } of await openCalls(gate, session)) {
    const detail = state === 'proposed' || state === 'passed' ? findRefusal(record.requester) : undefined;
    if (detail) await gate.conclude(id, { outcome: 'denied', detail });
  }
}

/** Closes all that is open when a session ends. Silence is not evidence that nothing ran. */
export async function settleSilent(gate: Gate, session: Requester): Promise<void> {
  for (const { id } of await openCalls(gate, session)) {
    await gate.conclude(id, { outcome: 'unknown', detail: 'the session ended with no word on how this call did' });
  }
}

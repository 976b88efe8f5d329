import { type ShellInput, shellAction } from '../actions/shell.ts';
import type { Gate, Proposal } from '../gate/gate.ts';
import { cacheDirectory, stateDirectory } from '../ledger/home.ts';
import type { Requester } from '../record/record.ts';

/** A shell call, in the same terms for every host. */
export interface ShellCall extends ShellInput {
  readonly requester: Requester;
  readonly narration?: string;
  readonly observing: boolean;
}

/** What a host cannot safely do for one call, each with its reason. */
export interface Limits {
  readonly cannotAsk?: string;
  whyNoRecheck(): string | undefined;
}

export function proposeCall(gate: Gate, call: ShellCall, { cannotAsk, whyNoRecheck }: Limits): Promise<Proposal> {
  const { requester, narration, observing, ...input } = call;
  return gate.propose({
    action: shellAction,
    input: { ...input, cache: { directory: cacheDirectory(stateDirectory(input.env)) } },
    requester,
    narration,
    boundary(route) {
      const skipped = route === 'ask' ? whyNoRecheck() : 'only a call that asks gets a check line';
      return { confined: false, recheck: skipped ? { skipped } : true };
    },
    refusal: cannotAsk,
    env: input.env,
    observing,
  });
}

import { randomUUID } from 'node:crypto';
import type { View } from '../effects/effect.ts';
import { inView } from '../effects/views.ts';
import { judge } from '../policy/judge.ts';
import { build } from '../record/build.ts';
import { canonical, keyedDigest } from '../record/digest.ts';
import { type ActionRecord, type Boundary, RECORD_FORMAT, type Requester } from '../record/record.ts';
import { redactor } from '../record/redact.ts';
import type { Action } from './action.ts';

const PROPOSAL_LIFE_MS = 24 * 60 * 60 * 1000;

export interface Request<Input> {
  readonly action: Action<Input>;
  readonly input: Input;
  readonly requester: Requester;
  readonly narration?: string;
  readonly boundary: Boundary;
  readonly view?: View;
  /** Why nobody can be asked. When it is given, an ask is recorded as denied. */
  readonly refusal?: string;
}

/** Prepares, judges and redacts a request. Nothing is stored. */
export async function draft<Input>(request: Request<Input>, key: Uint8Array, now: number): Promise<ActionRecord> {
  const { action, input, requester, narration, boundary, view = 'metadata' } = request;
  const { invocation, places, sources, secrets, ...found } = await action.prepare(input, key);
  const { findings, unknowns } = inView(found, view);
  const redact = redactor(secrets);
  return {
    format: RECORD_FORMAT,
    nonce: randomUUID(),
    createdAt: new Date(now).toISOString(),
    expiresAt: new Date(now + PROPOSAL_LIFE_MS).toISOString(),
    invocation: { ...redact(invocation), keyed: keyedDigest(key, canonical([invocation.requested])) },
    tool: action.tool,
    requester,
    places,
    boundary,
    sources,
    predictor: { version: build.version, rules: build.rules },
    policy: build.policy,
    evidence: [],
    ...redact({ narration, unknowns, ...judge(findings, unknowns, places) }),
  };
}

import { randomUUID } from 'node:crypto';
import type { View } from '../effects/effect.ts';
import { inView } from '../effects/views.ts';
import { judge } from '../policy/judge.ts';
import { build } from '../record/build.ts';
import { canonical, keyedDigest } from '../record/digest.ts';
import {
  type ActionRecord,
  type Boundary,
  type Json,
  RECORD_FORMAT,
  type Requester,
  type Route,
} from '../record/record.ts';
import { redactor } from '../record/redact.ts';
import type { Action } from './action.ts';

const PROPOSAL_LIFE_MS = 24 * 60 * 60 * 1000;

export interface Request<Input> {
  readonly action: Action<Input>;
  readonly input: Input;
  readonly requester: Requester;
  readonly narration?: string;
  /** Asked only once the route is known. */
  boundary(route: Route): Boundary;
  readonly view?: View;
  /** Why nobody can be asked. When it is given, an ask is recorded as denied. */
  readonly refusal?: string;
}

/** Binds a request as it was before redaction. */
export const requestDigest = (key: Uint8Array, requested: Json): string => keyedDigest(key, canonical([requested]));

/** Prepares, judges and redacts a request. Nothing is stored. */
export async function draft<Input>(request: Request<Input>, key: Uint8Array, now: number): Promise<ActionRecord> {
  const { action, input, requester, narration, boundary, view = 'metadata' } = request;
  const { invocation, places, sources, secrets, ...found } = await action.prepare(input, key);
  const { findings, unknowns } = inView(found, view);
  const judgement = judge(findings, unknowns, places);
  // A password such as `postgres` that is also part of the workspace's path is in the open already.
  const redact = redactor(secrets.filter((secret) => !`${places.workspace}\0${places.home}`.includes(secret)));
  return {
    format: RECORD_FORMAT,
    nonce: randomUUID(),
    createdAt: new Date(now).toISOString(),
    expiresAt: new Date(now + PROPOSAL_LIFE_MS).toISOString(),
    invocation: { ...redact(invocation), keyed: requestDigest(key, invocation.requested) },
    tool: action.tool,
    requester,
    places,
    boundary: boundary(judgement.route),
    // Any word may have been looked for as a path. One that exists keeps its name, so that it can be checked again.
    sources: sources.map((source) => ('path' in source && (source.kind || source.real) ? source : redact(source))),
    predictor: { version: build.version, rules: build.rules },
    policy: build.policy,
    evidence: [],
    ...redact({ narration, unknowns, ...judgement }),
  };
}

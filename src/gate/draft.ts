import { randomUUID } from 'node:crypto';
import type { View } from '../effects/effect.ts';
import type { Places } from '../effects/places.ts';
import { inView } from '../effects/views.ts';
import { judge, type Memory } from '../policy/judge.ts';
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
import type { Source } from '../record/source.ts';
import type { Action } from './action.ts';
import { loadPolicy } from './policy-files.ts';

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
  /** Says where the user's policy and the state directory are, if they are not in their usual places. */
  readonly env?: NodeJS.ProcessEnv;
  /** The request passes whatever it holds, and its record says what would have happened. */
  readonly observing?: boolean;
}

/** Binds a request as it was before redaction. */
export const requestDigest = (key: Uint8Array, requested: Json): string => keyedDigest(key, canonical([requested]));

/** Any word may have been looked for as a path. One that exists keeps its name, so that it can be checked again. */
function withoutSecrets(source: Source, redact: (source: Source) => Source): Source[] {
  if ('path' in source && source.kind) return [source];
  const struck = redact(source);
  // With a name struck out, a path may not lead where the record says, and every check would fail.
  return struck !== source && 'real' in source ? [] : [struck];
}

/** Prepares, judges and redacts a request. Nothing is stored. `recall` is called only if it would otherwise ask. */
export async function draft<Input>(
  request: Request<Input>,
  key: Uint8Array,
  now: number,
  recall?: (places: Places) => Promise<Memory | undefined>,
): Promise<ActionRecord> {
  const { action, input, requester, narration, boundary, view = 'metadata', env = {}, observing } = request;
  const { invocation, places, sources, secrets, ...found } = await action.prepare(input, key);
  const facts = { ...inView(found, view), places, sources };
  const { policy, identity } = await loadPolicy(places, env, key, now);
  const unaided = judge(facts, policy);
  const judgement = unaided.route === 'ask' && recall ? judge(facts, policy, await recall(places)) : unaided;
  const route = observing ? 'pass' : judgement.route;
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
    boundary: boundary(route),
    sources: sources.flatMap((source) => withoutSecrets(source, redact)),
    predictor: { version: build.version, rules: build.rules },
    policy: identity.faults ? { ...identity, faults: redact(identity.faults) } : identity,
    evidence: [],
    ...redact({ narration, ...judgement }),
    route,
    ...(observing && { observed: judgement.route }),
  };
}

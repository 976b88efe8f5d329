import type { Route } from '../record/record.ts';
import { type Basis, type Event, OPEN_STATES, type State, UNSPENT_STATES } from './event.ts';

/** All that the monitor remembers of one record. */
export interface Status {
  readonly state: State;
  readonly digest: string;
  readonly route: Route;
  readonly expiresAt: string;
  readonly approvedBy?: Basis;
}

export type RefusalCode =
  | 'NOT_FOUND'
  | 'DIGEST_MISMATCH'
  | 'NOT_APPROVED'
  | 'ALREADY_CLAIMED'
  | 'WRONG_STATE'
  | 'WRONG_ROUTE'
  | 'DENIED'
  | 'EXPIRED'
  | 'REVOKED'
  | 'STALE'
  | 'VOIDED'
  | 'DAMAGED';

export interface Refusal {
  readonly ok: false;
  readonly code: RefusalCode;
  /** Why, a line each. Never empty. */
  readonly differences: string[];
}

export type Verdict = { readonly ok: true; readonly status: Status } | Refusal;

export const refuse = (code: RefusalCode, ...differences: string[]): Refusal => ({ ok: false, code, differences });

/** The states that each event may follow. INVARIANT: there is no cycle, so nothing is spent twice. */
const FOLLOWS: Readonly<Record<State, readonly State[]>> = {
  proposed: [],
  passed: ['proposed'],
  approved: ['proposed'],
  denied: ['proposed', 'passed'],
  claimed: ['passed', 'approved'],
  expired: UNSPENT_STATES,
  revoked: UNSPENT_STATES,
  stale: UNSPENT_STATES,
  conformed: ['claimed'],
  diverged: ['claimed'],
  failed: ['claimed'],
  unobserved: ['passed', 'approved', 'claimed'],
  unknown: OPEN_STATES,
  settled: ['unknown'],
};

export const STATES = Object.keys(FOLLOWS) as State[];

function outOfTurn({ state }: Status): Refusal {
  switch (state) {
    case 'proposed':
      return refuse('NOT_APPROVED', 'the record has not been approved');
    case 'claimed':
    case 'conformed':
    case 'diverged':
    case 'failed':
    case 'unobserved':
      return refuse('ALREADY_CLAIMED', 'the record has already been used');
    case 'denied':
      return refuse('DENIED', 'the record was denied');
    case 'expired':
      return refuse('EXPIRED', 'the record has expired');
    case 'revoked':
      return refuse('REVOKED', 'the record was revoked');
    case 'stale':
      return refuse('STALE', 'the record went stale');
    default:
      return refuse('WRONG_STATE', `the record is already ${state}`);
  }
}

function otherDigest(status: Status, digest: string): Refusal | undefined {
  return digest === status.digest ? undefined : refuse('DIGEST_MISMATCH', 'the digest is not that of this record');
}

function lapsed({ expiresAt }: Status, at: string): Refusal | undefined {
  return at < expiresAt ? undefined : refuse('EXPIRED', `the record expired at ${expiresAt}`);
}

/** What an event must satisfy, besides coming in its turn. */
function objection(status: Status, event: Event): Refusal | undefined {
  switch (event.type) {
    case 'passed':
      return status.route === 'pass' ? undefined : refuse('WRONG_ROUTE', `the record's route is ${status.route}`);
    case 'approved':
      if (status.route === 'deny') return refuse('WRONG_ROUTE', 'policy forbids this action');
      // A host reports its user's answer afterwards, however late.
      return event.basis === 'host' ? undefined : lapsed(status, event.at);
    case 'denied':
      // A pass leaves the call to the host's own rules, which may still refuse it.
      return status.state === 'passed' && event.basis !== 'host' ? outOfTurn(status) : undefined;
    case 'claimed':
      return lapsed(status, event.at);
    case 'unobserved':
      if (status.state !== 'approved' || status.approvedBy === 'host') return undefined;
      return refuse('WRONG_STATE', 'an approval that was given here must be claimed before it is used');
    default:
      return undefined;
  }
}

function advance(status: Status, event: Event): Status {
  if (event.type !== 'approved') return { ...status, state: event.type };
  // A late report is recorded, but does not revive the record.
  const expiresAt = lapsed(status, event.at) ? status.expiresAt : event.expiresAt;
  return { ...status, state: event.type, expiresAt, approvedBy: event.basis };
}

/** Whether `event` may be appended to a record in `status`, which is undefined before its first event. */
export function step(status: Status | undefined, event: Event): Verdict {
  if (!status) {
    if (event.type !== 'proposed') return refuse('NOT_FOUND', 'the record was never proposed');
    const { digest, route, expiresAt } = event;
    return { ok: true, status: { state: 'proposed', digest, route, expiresAt } };
  }
  const refusal =
    ('digest' in event ? otherDigest(status, event.digest) : undefined) ??
    (FOLLOWS[event.type].includes(status.state) ? objection(status, event) : outOfTurn(status));
  return refusal ?? { ok: true, status: advance(status, event) };
}

/** Why a claim at `at` would be refused, even if a record that still waits for its decision were approved. */
export function obstacle(status: Status, digest: string, at: string): Refusal | undefined {
  return (
    otherDigest(status, digest) ?? (UNSPENT_STATES.includes(status.state) ? lapsed(status, at) : outOfTurn(status))
  );
}

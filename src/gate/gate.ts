import type { Bound } from '../effects/bounds.ts';
import { idOf } from '../ledger/chain.ts';
import { damaged } from '../ledger/failure.ts';
import { stateDirectory } from '../ledger/home.ts';
import { type Ledger, openLedger } from '../ledger/ledger.ts';
import type { RecordQuery } from '../ledger/store.ts';
import type { Appended, LedgerTransaction } from '../ledger/transaction.ts';
import type { History, LedgerView } from '../ledger/view.ts';
import { type Change, OPEN_STATES, type State } from '../monitor/event.ts';
import { obstacle, type Refusal, refuse } from '../monitor/monitor.ts';
import { canonical, sha256 } from '../record/digest.ts';
import type { ActionRecord, Json } from '../record/record.ts';
import { redactor } from '../record/redact.ts';
import { renderCard } from '../review/card.ts';
import { shortId } from '../review/history.ts';
import { byDecision, byDifferences, byPolicy, byReport, type Decision, type Report } from './changes.ts';
import { draft, type Request, requestDigest } from './draft.ts';
import { type Rechecker, recheck } from './recheck.ts';
import { addStanding, type Giving, lostCover, recall, remember } from './standing.ts';

export interface Proposal {
  /** A prefix of the digest. */
  readonly id: string;
  readonly digest: string;
  readonly record: ActionRecord;
  /** Empty for a pass, which shows nothing. */
  readonly card: string;
  readonly state: State;
}

export interface Claim {
  readonly digest: string;
  readonly action: Rechecker;
}

export type Result = { readonly ok: true } | Refusal;

type Found = { readonly ok: true; readonly history: History } | Refusal;

async function find(view: LedgerView, id: string): Promise<Found> {
  const history = await view.find(id);
  if (!history) return refuse('NOT_FOUND', `there is no record \`${id}\``);
  return 'damage' in history ? refuse('DAMAGED', `the record is damaged: ${history.damage}`) : { ok: true, history };
}

/** Why a record cannot be used now, as far as the ledger alone can tell. */
async function unusable(view: LedgerView, history: History, digest: string): Promise<Refusal | undefined> {
  const { status, voided } = history;
  return obstacle(status, digest, view.now) ?? (voided ? refuse('VOIDED', voided) : lostCover(view, history));
}

/** Appends changes to a record. If a Yes is among them, its acceptance is stored in the same transaction. */
async function appendAnswer(transaction: LedgerTransaction, history: History, changes: Change[]): Promise<Appended> {
  const appended = await transaction.append(history, ...changes);
  const yes = changes.find((change) => change.type === 'approved');
  if (appended.ok && yes) await remember(transaction, history, yes);
  return appended;
}

/** Closes the record if the refusal is for good, so that undoing its cause revives nothing. */
async function recordRefusal(transaction: LedgerTransaction, history: History, refusal: Refusal): Promise<Refusal> {
  const { code, differences } = refusal;
  if (code === 'EXPIRED') await transaction.append(history, { type: 'expired' });
  if (code === 'STALE' || code === 'VOIDED') await transaction.append(history, byDifferences(differences));
  return refusal;
}

function toProposal({ id, status, record, card = '' }: History): Proposal | undefined {
  return record && { id, digest: status.digest, record, card, state: status.state };
}

/** The transaction that every action goes through. A refusal is returned; only a failing store throws. */
export class Gate {
  readonly #ledger: Ledger;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  /** Freezes a request as a record, and stores it with its card and with policy's decision, if policy has one. */
  async propose<Input>(request: Request<Input>): Promise<Proposal> {
    const record = await draft(request, this.#ledger.digestKey, Date.now(), (places) => recall(this.#ledger, places));
    const { requester, route, expiresAt } = record;
    const body = canonical(record);
    const digest = sha256(body);
    const card = route === 'pass' ? '' : renderCard(record, shortId(digest), { canAsk: !request.refusal });
    const shown = card ? sha256(card) : undefined;
    const decisions = byPolicy(record, digest, shown, request.refusal);
    await this.#ledger.write(async (transaction) => {
      await transaction.addBlob(body);
      if (card) await transaction.addBlob(card);
      const opened = { type: 'proposed', digest, requester, route, expiresAt, card: shown } as const;
      const appended = await transaction.begin(opened, ...decisions);
      if (!appended.ok) throw new Error(`the monitor refused a new record: ${appended.differences.join()}`);
    });
    return { id: idOf(digest), digest, record, card, state: decisions[0]?.type ?? 'proposed' };
  }

  decide(id: string, decision: Decision): Promise<Result> {
    return this.#change(id, async (transaction, history) => {
      // A denial is always safe, and what a host attests has already happened. Neither can lead to a claim.
      const grantsUse = decision.verdict === 'approved' && decision.basis !== 'host';
      const refusal = grantsUse && (await unusable(transaction, history, decision.digest));
      if (refusal) return recordRefusal(transaction, history, refusal);
      return appendAnswer(transaction, history, [byDecision(history, decision, transaction.now)]);
    });
  }

  /** Whether the record still holds, even if it still waits for its decision. Nothing is written. */
  async check(id: string, { digest, action }: Claim): Promise<Result> {
    const found = await this.#ledger.read(async (view) => {
      const stored = await find(view, id);
      return (stored.ok && (await unusable(view, stored.history, digest))) || stored;
    });
    if (!found.ok) return found;
    const differences = await recheck(found.history.record, action, this.#ledger.digestKey);
    return differences.length > 0 ? refuse('STALE', ...redactor([])(differences)) : { ok: true };
  }

  /** Spends the approval. Of all the claims on one record, at most one succeeds. */
  async claim(id: string, claim: Claim): Promise<Result> {
    // The world is read outside the lock, which cannot hold it still. The ledger is asked again inside.
    const checked = await this.check(id, claim);
    return this.#change(id, async (transaction, history) => {
      const refusal = (await unusable(transaction, history, claim.digest)) ?? (checked.ok ? undefined : checked);
      if (refusal) return recordRefusal(transaction, history, refusal);
      return transaction.append(history, { type: 'claimed', digest: claim.digest });
    });
  }

  /** Records what a host showed. A later report settles an `unknown`. */
  conclude(id: string, report: Report): Promise<Result> {
    return this.#change(id, (transaction, history) =>
      appendAnswer(transaction, history, byReport(history, report, transaction.now)),
    );
  }

  /** Stores a grant that a person has confirmed, and returns its id. */
  grant(bounds: readonly Bound[], giving: Pick<Giving, 'scope' | 'lifeMs' | 'approver'>): Promise<string> {
    return this.#ledger.write((transaction) =>
      addStanding(transaction, { kind: 'grant', bounds }, { ...giving, host: 'cli', basis: 'person' }),
    );
  }

  /** Ends a grant or an acceptance, if it is still in force. */
  revoke(id: string, by: string): Promise<void> {
    return this.#ledger.write(async (transaction) => {
      const held = (await transaction.inForce()).find((standing) => standing.id === id);
      if (held) await transaction.append(held, { type: 'revoked', by });
    });
  }

  /** Whether a request is the one that a record was made for. The stored text is redacted, and cannot tell. */
  isRequestOf({ invocation }: ActionRecord, requested: Json): boolean {
    return requestDigest(this.#ledger.digestKey, requested) === invocation.keyed;
  }

  /** The newest record of one call. */
  async findCall({
    host,
    session,
    call,
  }: {
    host: string;
    session?: string;
    call: string;
  }): Promise<Proposal | undefined> {
    return (await this.#list({ host, session, call }))[0];
  }

  /** The calls of a session that have no outcome yet, newest first. */
  openCalls({ host, session }: { host: string; session: string }): Promise<Proposal[]> {
    return this.#list({ host, session, states: OPEN_STATES });
  }

  async get(idPrefix: string): Promise<Proposal | undefined> {
    const history = await this.#ledger.read((view) => view.find(idPrefix));
    if (history && 'damage' in history) throw damaged(history);
    return history && toProposal(history);
  }

  close(): Promise<void> {
    return this.#ledger.close();
  }

  #change(id: string, work: (transaction: LedgerTransaction, history: History) => Promise<Appended>): Promise<Result> {
    return this.#ledger.write(async (transaction) => {
      const found = await find(transaction, id);
      const appended = found.ok ? await work(transaction, found.history) : found;
      return appended.ok ? { ok: true } : appended;
    });
  }

  /** Damaged and erased records are left out: nothing more can be done with them. */
  #list(query: RecordQuery): Promise<Proposal[]> {
    return this.#ledger.read(async (view) => {
      const proposals = [];
      for await (const history of view.list(query)) {
        const proposal = 'damage' in history ? undefined : toProposal(history);
        if (proposal) proposals.push(proposal);
      }
      return proposals;
    });
  }
}

export async function openGate(options: { home?: string; readOnly?: boolean } = {}): Promise<Gate> {
  const { home = stateDirectory(process.env), readOnly = false } = options;
  return new Gate(await openLedger(home, { readOnly }));
}

export async function withGate<T>(options: Parameters<typeof openGate>[0], work: (gate: Gate) => Promise<T>) {
  const gate = await openGate(options);
  try {
    return await work(gate);
  } finally {
    await gate.close();
  }
}

import fs from 'node:fs';
import { canonical, keyedDigest, sha256 } from '../record/digest.ts';
import { anchorFile } from './home.ts';
import type { Keys } from './keys.ts';
import type { Reader } from './store.ts';

/** One disk sector, overwritten in place: a crash cannot tear it, and a full disk cannot refuse it. */
const ANCHOR_BYTES = 512;
/** A step back of less than this is a correction. Time then stands still until the clock catches up. */
const CLOCK_TOLERANCE_MS = 60_000;

export const VOID_CAUSES = {
  ledger: 'the ledger was shortened or restored after this record was made',
  clock: 'the clock was set back after this record was made',
} as const;

/** What is remembered outside the database, so that the database cannot be wound back unnoticed. */
export interface Anchor {
  /** The latest time seen, in milliseconds. */
  readonly seen: number;
  readonly event?: { readonly position: number; readonly hash: string };
  readonly checkpoint?: { readonly number: number; readonly through: number; readonly hash: string };
  /** No record that was proposed at or before this position may be used. */
  readonly voided?: { readonly through: number; readonly cause: keyof typeof VOID_CAUSES };
  /** When the database last failed to match this file. It is kept so that later writes do not hide the loss. */
  readonly brokenAt?: number;
}

/** The anchor, or undefined if it is absent or not authentic. */
export function readAnchor(home: string, keys: Keys): Anchor | undefined {
  if (!fs.statSync(anchorFile(home), { throwIfNoEntry: false })?.isFile()) return undefined;
  const [mac, body = ''] = fs.readFileSync(anchorFile(home), 'utf8').split('\n');
  return mac === keyedDigest(keys.anchor, body) ? JSON.parse(body) : undefined;
}

/** Call only under the store's write lock. It follows the synced commit, so after a crash it lags and never leads. */
export function writeAnchor(home: string, keys: Keys, anchor: Anchor, { flush }: { flush: boolean }): void {
  const body = canonical(anchor);
  const text = `${keyedDigest(keys.anchor, body)}\n${body}\n`.padEnd(ANCHOR_BYTES);
  const descriptor = fs.openSync(anchorFile(home), fs.constants.O_RDWR | fs.constants.O_CREAT, 0o600);
  try {
    fs.writeSync(descriptor, text, 0);
    if (flush) fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The highest position that was ever used, including those of events that are now lost. */
export const lastPosition = (anchor: Anchor | undefined): number =>
  Math.max(anchor?.event?.position ?? 0, anchor?.voided?.through ?? 0);

/** Whether the database still holds all that the anchor remembers. */
export async function matchesAnchor(reader: Reader, anchor: Anchor | undefined): Promise<boolean> {
  if (!anchor) return (await reader.lastEvent()) === undefined;
  if (!anchor.event) return true;
  const row = await reader.event(anchor.event.position);
  return row !== undefined && sha256(row.body) === anchor.event.hash;
}

/** The anchor brought up to date with the database and the clock. If either went backwards, open records are voided. */
export async function reconcile(reader: Reader, anchor: Anchor | undefined, clock: number): Promise<Anchor> {
  const last = await reader.lastEvent();
  let checkpoint = anchor?.checkpoint;
  for await (const { number, through, body } of reader.checkpointsAfter(checkpoint?.number ?? 0)) {
    checkpoint = { number, through, hash: sha256(body) };
  }
  const seen = Math.max(clock, anchor?.seen ?? 0);
  const next = { ...anchor, seen, checkpoint, event: last && { position: last.position, hash: sha256(last.body) } };
  const through = Math.max(lastPosition(anchor), lastPosition(next));
  if (!(await matchesAnchor(reader, anchor))) {
    return { ...next, seen: clock, voided: { through, cause: 'ledger' }, brokenAt: clock };
  }
  return seen - clock > CLOCK_TOLERANCE_MS ? { ...next, seen: clock, voided: { through, cause: 'clock' } } : next;
}

import type { Trait } from '../effects/effect.ts';
import { fill } from './holes.ts';

/** What a rule may add to an effect. */
export interface Remarks {
  readonly traits?: readonly Trait[];
  readonly note?: string;
}

const MAX_EXCERPT = 160;

/** One short line. It is cut between words, so that redaction never meets half a credential. */
export function excerpt(text: string): string {
  const head = text.slice(0, MAX_EXCERPT * 4).trim();
  const line = fill(head.replace(/\s*\\?\n\s*/g, ' '), '…');
  return line.length > MAX_EXCERPT ? `${line.slice(0, MAX_EXCERPT).replace(/[^\s'"`(),;]*$/, '')}…` : line;
}

/** Remarks as a finding holds them. */
export function stated({ traits, note }: Remarks): Remarks {
  return { ...(traits?.length && { traits }), ...(note && { note: excerpt(note) }) };
}

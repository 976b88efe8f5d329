import type { Places } from '../effects/places.ts';
import { summary } from '../review/view.ts';
import { visible } from '../review/visible.ts';
import { describeUnknown, placeOf, plural } from '../review/words.ts';
import type { Facts } from './compare.ts';
import { describeEffect, notableItems, titleOf } from './items.ts';
import type { Scan } from './scan.ts';

const MAX_LISTED = 8;

/** Where an effect has no chain, the entry's own line is its place. */
function notableLines(facts: Facts, places: Places, own: string, mark: string): string[] {
  return notableItems(facts, places).map(({ text, via }) => {
    const last = via.at(-1);
    return `  ${mark} ${text}  ${last ? placeOf(last, places) : own}`;
  });
}

/** What differs is named, since a count would not say what to look at. */
function ordinaryChanges({ effects, unknowns }: Facts, places: Places, mark: string): string[] {
  const phrases = [
    ...effects.filter(({ notable }) => !notable).map((effect) => describeEffect(effect, places)),
    ...unknowns.filter(({ blocking }) => !blocking).map(describeUnknown),
  ];
  const more = phrases.length > MAX_LISTED ? ` and ${phrases.length - MAX_LISTED} more` : '';
  return phrases.length > 0 ? [`  ${mark} ${phrases.slice(0, MAX_LISTED).join(', ')}${more}`] : [];
}

function entryLines(entry: Scan['entries'][number], places: Places): string[] {
  const own = `${entry.file}:${entry.line}`;
  const heading = `${own}  ${titleOf(entry)}`;
  if (!('change' in entry)) {
    const rest = summary({ ...entry, places }).join(', ') || (entry.notable ? '' : 'no effects');
    return [heading, ...notableLines(entry, places, own, '!'), ...(rest ? [`    ${rest}`] : [])];
  }
  return [
    `${entry.change} ${heading}`,
    ...notableLines(entry, places, own, '+ !'),
    ...ordinaryChanges(entry, places, '+'),
    ...notableLines(entry.lost, places, own, '- !'),
    ...ordinaryChanges(entry.lost, places, '-'),
  ];
}

function total({ entries, since }: Scan): string {
  const notable = entries.filter((entry) => entry.notable);
  const unasked = `${notable.filter(({ trigger }) => trigger).length} of those without being asked for`;
  const count = plural(entries.length, 'entry point');
  if (!since) return `${count}, ${notable.length > 0 ? `${notable.length} notable, ${unasked}` : 'none notable'}`;
  const gained =
    notable.length > 0 ? `${notable.length} gained something notable, ${unasked}` : 'nothing notable gained';
  return `${count} changed since ${since.ref} (${since.mergeBase.slice(0, 7)}), ${gained}`;
}

export function renderScan(scan: Scan): string {
  const lines = scan.entries.flatMap((entry) => entryLines(entry, scan.places));
  return [...lines, ...(lines.length > 0 ? [''] : []), total(scan)].map(visible).join('\n');
}

import type { Effect } from '../effects/effect.ts';
import type { Unknown } from '../effects/unknown.ts';
import type { Surveyed } from './survey.ts';

export type Facts = Pick<Surveyed, 'effects' | 'unknowns'>;

/** Its own effects and unknowns are those that it gained. */
export interface Changed extends Surveyed {
  readonly change: 'added' | 'removed' | 'changed';
  readonly lost: Facts;
}

const NOTHING: Facts = { effects: [], unknowns: [] };

// What is compared holds no line number and no chain, so moving code changes nothing.
const effectId = ({ class: kind, op, target, match, concern }: Effect): string =>
  [kind, op, target, match, concern].join('\0');

const unknownId = ({ code, blocking, detail }: Unknown): string =>
  [code, blocking, detail.replace(/(:|line |column )\d+/g, '')].join('\0');

/** Whatever lay beyond this point was not compared, so it counts even if the base stopped there too. */
const cutShort = ({ code, blocking }: Unknown): boolean => blocking && (code === 'BUDGET' || code === 'INTERNAL_ERROR');

function without(facts: Facts, other: Facts): Facts {
  const known = new Set([...other.effects.map(effectId), ...other.unknowns.map(unknownId)]);
  return {
    effects: facts.effects.filter((effect) => !known.has(effectId(effect))),
    unknowns: facts.unknowns.filter((unknown) => !known.has(unknownId(unknown))),
  };
}

/** The trigger is part of the identity: a task that starts to run by itself gains all that it does. */
function byIdentity(entries: readonly Surveyed[]): Map<string, Surveyed> {
  const counts = new Map<string, number>();
  return new Map(
    entries.map((entry) => {
      const id = [entry.kind, entry.file, entry.name, entry.trigger].join('\0');
      counts.set(id, (counts.get(id) ?? 0) + 1);
      return [`${id}\0${counts.get(id)}`, entry];
    }),
  );
}

function changeOf(before: Surveyed | undefined, after: Surveyed): Changed[] {
  if (!before) return [{ ...after, change: 'added', lost: NOTHING }];
  const gained = without(after, { ...before, unknowns: before.unknowns.filter((unknown) => !cutShort(unknown)) });
  const lost = without(before, after);
  const isSame = [gained, lost].every(({ effects, unknowns }) => effects.length + unknowns.length === 0);
  return isSame ? [] : [{ ...after, ...gained, change: 'changed', lost }];
}

export function compare(base: readonly Surveyed[], current: readonly Surveyed[]): Changed[] {
  const [before, after] = [byIdentity(base), byIdentity(current)];
  const removed = [...before].filter(([id]) => !after.has(id)).map(([, entry]) => entry);
  return [
    ...[...after].flatMap(([id, entry]) => changeOf(before.get(id), entry)),
    ...removed.map(
      ({ effects, unknowns, ...entry }): Changed => ({
        ...entry,
        ...NOTHING,
        change: 'removed',
        lost: { effects, unknowns },
      }),
    ),
  ];
}

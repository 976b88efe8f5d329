import type { Concern, Effect, Step } from '../effects/effect.ts';
import type { Places } from '../effects/places.ts';
import { UNKNOWNS } from '../effects/unknown.ts';
import { CONCERNS } from '../policy/concerns.ts';
import { describeUnknown, targetOf, verbOf } from '../review/words.ts';
import type { Facts } from './compare.ts';
import type { Trigger } from './entry.ts';
import type { Surveyed } from './survey.ts';

const WHEN: Readonly<Record<Trigger, string>> = {
  install: 'on install',
  commit: 'on commit',
  push: 'on push',
  git: 'on checkout, merge or another git command',
  'folder-open': 'when the folder is opened',
  'session-start': 'when an agent session starts',
  'agent-event': 'while an agent works',
};

/** A notable effect or a blocking unknown, in words. */
export interface Item {
  /** The concern, or the code of the unknown. */
  readonly rule: string;
  readonly meaning: string;
  readonly text: string;
  readonly via: readonly Step[];
}

export const titleOf = ({ kind, name, trigger }: Surveyed): string =>
  `${kind} \`${name}\`${trigger ? `, runs ${WHEN[trigger]}` : ''}`;

export const describeEffect = (effect: Effect, places: Places): string =>
  `${verbOf(effect)} ${targetOf(effect, places)}`;

export function notableItems({ effects, unknowns }: Facts, places: Places): Item[] {
  const ofEffects = (Object.keys(CONCERNS) as Concern[]).flatMap((rule) =>
    effects
      .filter(({ concern }) => concern === rule)
      .map((effect) => {
        const text = describeEffect(effect, places) + (effect.note ? ` (${effect.note})` : '');
        return { rule, meaning: CONCERNS[rule], text, via: effect.via };
      }),
  );
  const ofUnknowns = unknowns
    .filter(({ blocking }) => blocking)
    .map((unknown) => {
      const { code, via } = unknown;
      return { rule: code, meaning: UNKNOWNS[code].summary, text: `unknown, ${describeUnknown(unknown)}`, via };
    });
  return [...ofEffects, ...ofUnknowns];
}

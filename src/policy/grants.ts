import { type Bound, covers, resourceOf } from '../effects/bounds.ts';
import type { Concern, Effect } from '../effects/effect.ts';
import type { Places } from '../effects/places.ts';
import type { ActionRecord } from '../record/record.ts';
import { CONCERNS } from './concerns.ts';
import type { Grant } from './standing.ts';

/** Nothing quiets a change to the gate itself, or what a rule asks for. */
export const capabilities = (): Concern[] =>
  (Object.keys(CONCERNS) as Concern[]).filter((concern) => concern !== 'gate' && concern !== 'rule');

export const boundText = ({ capability, resource }: Bound): string => `${capability}=${resource}`;

/** Reads `CAPABILITY=RESOURCE`. Whether the resource is bounded is a question of its own. */
export function parseBound(text: string): Bound | undefined {
  const [, name, resource = ''] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
  const capability = capabilities().find((candidate) => candidate === name);
  return capability && { capability, resource };
}

const ON_HOSTS: readonly string[] = ['network', 'connect', 'publish', 'force-push', 'hidden-push'];

/** These effects are known by their host alone, so a URL would never match, and nobody would be told. */
export const hostFault = (on: readonly string[], resource: string): string | undefined =>
  resource.includes('://') && on.some((name) => ON_HOSTS.includes(name))
    ? 'is a URL; name only its host, such as api.example'
    : undefined;

export const grantCovers = ({ bounds }: Grant, effect: Effect, places: Places): boolean =>
  bounds.some(({ capability, resource }) => capability === effect.concern && covers(resource, effect, places));

/** Whether an effect is a reason to ask. */
export const isOpen = ({ notable, coveredBy }: Effect): boolean => notable && !coveredBy;

/** The narrowest grant under which a record would have passed. There is none if any part of it must always ask. */
export function boundsNeeded({ effects, unknowns, places, policy }: ActionRecord): Bound[] | undefined {
  if (policy.faults || unknowns.some(({ blocking }) => blocking)) return undefined;
  const grantable = capabilities();
  const bounds = new Map<string, Bound>();
  for (const effect of effects.filter(isOpen)) {
    const capability = grantable.find((name) => name === effect.concern);
    const resource = resourceOf(effect, places);
    if (!capability || resource === undefined || effect.ruled) return undefined;
    bounds.set(boundText({ capability, resource }), { capability, resource });
  }
  return [...bounds.keys()].sort().map((text) => bounds.get(text) as Bound);
}

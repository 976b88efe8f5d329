import type { Concern, Effect, Ground, Step, Terms } from '../effects/effect.ts';
import { isWithin, type Places, shortPath } from '../effects/places.ts';
import type { Source } from '../record/source.ts';
import type { Acceptance, Held } from './standing.ts';

const REMEMBERED_IF_TYPED: readonly Concern[] = ['network', 'container', 'fetched'];
const REMEMBERED: readonly Concern[] = [...REMEMBERED_IF_TYPED, 'secret', 'privilege', 'authority', 'outside'];
const TEST_FILE = /(^|\/)(__tests__\/|test_[^/]*\.py$|tests\.py$)|[._](test|spec)\.\w+$/;

/** Stands for the request's own text, so that a Yes to what a script does never covers typing the same. */
const TYPED: Ground = { file: '', digest: 'typed' };

const isTyped = (via: readonly Step[]): boolean => via.every(({ mechanism }) => mechanism === 'symlink');
const placeOf = ({ file, part }: Ground): string => `${file}\0${part}`;
const keyOf = (ground: Ground): string => `${placeOf(ground)}\0${ground.digest}`;

/** The facts of one request from which the terms of its effects are made. */
export interface Setting {
  readonly places: Places;
  readonly sources: readonly Source[];
  /** The roots of the repository's working trees. */
  readonly worktrees: readonly string[];
  /** The notable hosts that the request connects to. */
  readonly hosts: readonly string[];
}

function digestsOf(sources: readonly Source[]): Map<string, string> {
  const digests = new Map<string, string>();
  for (const source of sources) {
    const digest = 'path' in source && (source.sha256 ?? source.keyed);
    if (digest) digests.set(source.path, digest).set(source.real ?? source.path, digest);
  }
  return digests;
}

/** Returns what a Yes to an effect would be remembered as, or nothing if it never is. */
export function termsMaker({ places, sources, worktrees, hosts }: Setting): (effect: Effect) => Terms | undefined {
  const digests = digestsOf(sources);
  const roots = worktrees.toSorted((a, b) => b.length - a.length);

  /** The same file has the same name in every worktree. */
  function nameOf(path: string): string {
    if (isWithin(path, places.repository)) return `.git${path.slice(places.repository?.length)}`;
    return shortPath(path, { ...places, workspace: roots.find((root) => isWithin(path, root)) ?? places.workspace });
  }

  function groundOf({ source, entry, label, text, mechanism }: Step): Ground {
    const file = nameOf(source);
    if (entry) return { file, part: label ?? text, digest: entry };
    // A file that was not read, and a link, gave the prediction only the text of the step.
    return { file, digest: (mechanism === 'symlink' ? undefined : digests.get(source)) ?? text };
  }

  function groundsOf(via: readonly Step[]): Ground[] {
    const grounds = via.map(groundOf);
    if (isTyped(via)) return [TYPED, ...grounds];
    if (via.some(({ mechanism }) => mechanism === 'lifecycle')) return grounds;
    // A test that only calls the code which has the effect is one way in of many, and is edited all day.
    return grounds.filter(({ file }, index) => index === via.length - 1 || !TEST_FILE.test(file));
  }

  return ({ class: kind, op, target, match, traits = [], concern, via, alsoVia = [] }) => {
    const chains = [via, ...alsoVia];
    const remembered = chains.some(isTyped) ? REMEMBERED_IF_TYPED : REMEMBERED;
    if (!concern || !remembered.includes(concern) || target.includes('*')) return undefined;
    if (chains.flat().some(({ rewritten }) => rewritten)) return undefined;
    // A secret was accepted beside these hosts, and not beside any other.
    const beside = concern === 'secret' ? hosts.map((host): Ground => ({ file: '', part: host, digest: 'host' })) : [];
    const grounds = new Map([...chains.flatMap(groundsOf), ...beside].map((ground) => [keyOf(ground), ground]));
    const name = (kind === 'file' ? nameOf(target) : target) + (match === 'tree' ? '/' : '');
    const topic = `${op} ${name} (${[...new Set([concern, ...traits])].join(', ')})`;
    return { topic, grounds: [...grounds.values()] };
  };
}

/** The acceptances that are in force, arranged for the two questions that are put to them. */
export class Accepted {
  readonly #ids = new Map<string, string>();
  readonly #grounds = new Set<string>();
  readonly #places = new Set<string>();

  constructor(acceptances: readonly Held<Acceptance>[]) {
    for (const { id, terms } of acceptances) {
      for (const { topic, grounds } of terms) {
        for (const ground of grounds) {
          this.#ids.set(`${topic}\0${keyOf(ground)}`, id);
          this.#grounds.add(keyOf(ground));
          this.#places.add(placeOf(ground));
        }
      }
    }
  }

  /** The acceptances that between them hold every ground of this very effect. */
  covering({ topic, grounds }: Terms): string[] | undefined {
    const ids = grounds.map((ground) => this.#ids.get(`${topic}\0${keyOf(ground)}`));
    return ids.every((id) => id !== undefined) ? [...new Set(ids)] : undefined;
  }

  /** The files that were accepted with other content, for this effect or any other. */
  changed({ grounds }: Terms): string[] {
    const isChanged = (ground: Ground): boolean =>
      this.#places.has(placeOf(ground)) && !this.#grounds.has(keyOf(ground));
    return grounds.filter(isChanged).map(({ file }) => file);
  }
}

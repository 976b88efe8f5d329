import type { Step, View } from '../effects/effect.ts';

/** Variables that shells and runners set for their own purposes. Setting one is not an effect. */
const BOOKKEEPING =
  /^(_|PATH|PWD|OLDPWD|SHLVL|npm_.*|(PNPM|YARN)_\w*|NODE|INIT_CWD|COLOR|EDITOR|(MAKE|CARGO|GIT_)\w*|MFLAGS|LEFTHOOK)$/;

export const isBookkeeping = (name: string): boolean => BOOKKEEPING.test(name);

/** Where something was found. */
export interface Origin {
  readonly view: View;
  readonly via: readonly Step[];
}

/** One process's changes to the environment that it inherited. */
export interface Layer {
  readonly parent: Layer | undefined;
  /** Null for a variable that it unsets, and undefined for one that it leaves alone. */
  lookup(name: string): string | null | undefined;
  /** Changes that become effects once a program is started with them. */
  readonly unreported: Map<string, Origin>;
}

export function lookUp(layer: Layer | undefined, name: string): string | null | undefined {
  for (let at = layer; at; at = at.parent) {
    const value = at.lookup(name);
    if (value !== undefined) return value;
  }
  return undefined;
}

export function takeUnreported(layer: Layer | undefined): [string, Origin][] {
  const taken: [string, Origin][] = [];
  for (let at = layer; at; at = at.parent) {
    if (at.unreported.size === 0) continue;
    taken.push(...at.unreported);
    at.unreported.clear();
  }
  return taken;
}

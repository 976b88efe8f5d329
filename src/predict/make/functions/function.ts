import type { Make } from '../make.ts';

export interface MakeFunction {
  /** How many arguments it needs. It takes no more, unless `most` says so. */
  readonly least: number;
  readonly most?: number;
  /** It gets its arguments unexpanded. */
  readonly isLazy?: true;
  apply(args: readonly string[], make: Make): string;
}

export type Functions = Readonly<Record<string, MakeFunction>>;

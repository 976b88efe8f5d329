import type { Context } from '../../context.ts';
import type { Status } from '../paths.ts';
import type { Shell } from '../shell.ts';

export interface Call {
  readonly shell: Shell;
  readonly name: string;
  readonly words: readonly string[];
  /** The context that a program would be started in. */
  cx(): Context;
  /** Runs a builtin or program, passing over functions. */
  runCommand(argv: readonly string[]): Status;
}

/** Keyed by names, separated by spaces. */
export type Builtins = Readonly<Record<string, (call: Call) => Status>>;

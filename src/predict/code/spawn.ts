import type { Context } from '../context.ts';

export interface Spawn {
  /** Text for a shell, or a program and its arguments. */
  readonly command: string | readonly string[];
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string | null>>;
  readonly input?: string;
  /** The child writes to its parent's standard output. */
  readonly inherits?: boolean;
}

/** Follows a program that code starts, and returns what it prints. */
export function spawn(parent: Context, { command, cwd = '.', env = {}, input = '', inherits }: Spawn): string {
  const child = parent.in(cwd).withEnv(env).with({ stdin: input });
  const output = child.capture((cx) => (typeof command === 'string' ? cx.shell(command) : cx.run(command)));
  if (inherits) parent.print(output);
  return output;
}

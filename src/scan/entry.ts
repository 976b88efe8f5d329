import { dirname } from 'node:path';
import type { Config } from '../predict/config.ts';
import type { Context } from '../predict/context.ts';
import { shellQuoted } from '../quoting.ts';

export type Kind =
  'package-script' | 'git-hook' | 'build' | 'script' | 'container' | 'task' | 'mcp-server' | 'agent-hook' | 'skill';

/** What makes an entry point run without anyone asking for it. */
export type Trigger = 'install' | 'commit' | 'push' | 'git' | 'folder-open' | 'session-start' | 'agent-event';

/** One way in which a file of the repository gets to run something. */
export interface Entry {
  /** Tells it from the file's other entries, and stays the same when its lines move. */
  readonly name: string;
  readonly line?: number;
  readonly trigger?: Trigger;
  /** Hands it to the predictor. `cx` is at the top of the repository. */
  start(cx: Context): void;
}

/** Knows one kind of file. */
export interface Finder {
  readonly kind: Kind;
  /** Tested on each path from the top of the repository, with a leading slash. */
  readonly files: RegExp;
  /** `path` is absolute, and `cx` is in its directory. */
  entries(cx: Context, path: string): Entry[];
}

/** An entry that is just a command, typed in the directory that `at` is in. */
export function typed(at: Context, argv: readonly string[], more: Partial<Entry> = {}): Entry {
  const { cwd } = at;
  const command = argv.map(shellQuoted).join(' ');
  return { name: command, start: (cx) => cx.in(cwd).shell(command), ...more };
}

/** A command for each key of a table, such as each script or alias. */
export const typedForEach = (at: Context, table: Config | undefined, argv: readonly string[]): Entry[] =>
  (table?.entries ?? []).map(([name, { line }]) => typed(at, [...argv, name], { line }));

/** Whether a directory further up in the repository has one of these files, and so builds this one as its part. */
export function isPartOfLarger(cx: Context, ...names: readonly string[]): boolean {
  const { workspace } = cx.places;
  const above = cx.cwd === workspace ? undefined : cx.in('..').findUp(...names);
  return above !== undefined && dirname(above).length >= (workspace?.length ?? 0);
}

import type { Mechanism } from '../../../../effects/effect.ts';
import type { Context } from '../../../context.ts';
import { lineFinder } from '../../../lines.ts';
import type { SourceFile } from '../../../sources.ts';

/** A package that a lockfile pins. */
export interface Locked {
  readonly name: string;
  readonly version: string;
  /** The text that opens its entry. */
  readonly key: string;
  /** Where it is downloaded from, if the lockfile says. */
  readonly address?: string;
  /** Undefined when the format does not record it. */
  readonly hasScript?: boolean;
  readonly isDev?: boolean;
  readonly isInstalled: boolean;
  /** Where its files are once it is installed, from the root. */
  readonly directory: string;
}

export interface Lockfile {
  readonly file: SourceFile;
  /** Those for this platform. */
  readonly packages: readonly Locked[];
  /** Each `name@range` that it answers. */
  readonly requests: ReadonlySet<string>;
  /** Whether `requests` holds only the project's own, so that any other shows the lockfile to be out of date. */
  readonly listsOwnRequests: boolean;
}

function admits(list: readonly string[], own: string): boolean {
  if (list.includes(`!${own}`)) return false;
  return list.includes(own) || list.includes('any') || list.every((item) => item.startsWith('!'));
}

/** Managers leave out packages for other systems, such as fsevents on Linux. */
export const fitsPlatform = (os: readonly string[], cpu: readonly string[]): boolean =>
  admits(os, process.platform) && admits(cpu, process.arch);

/** Splits `name@version`. */
export function splitId(id: string): [name: string, version: string] {
  const at = id.indexOf('@', 1);
  return at === -1 ? [id, ''] : [id.slice(0, at), id.slice(at + 1)];
}

export const unquoted = (text: string): string => text.trim().replace(/^["']|["']$/g, '');

export const isRemote = (address: string): boolean => /^(https?:|git[+:@]|ssh:|github:)/.test(address);

/** The context at a package's entry, which may stand for `others` too. */
export function atEntry(
  cx: Context,
  { file }: Lockfile,
  locked: Locked,
  mechanism: Mechanism,
  others: readonly Locked[] = [],
): Context {
  const pins = [locked, ...others].map(({ name, version, address }) => [name, version, address]);
  const lineAt = cx.memo(`lines ${file.path}`, () => lineFinder(file.text));
  const line = lineAt(file.text.indexOf(locked.key));
  return cx.at({ source: file.path, line, text: locked.name, mechanism }, JSON.stringify(pins));
}

import type { Stats } from 'node:fs';
import { homedir } from 'node:os';
import { isSecretFile } from '../effects/secrets.ts';
import { keyedDigest, sha256 } from '../record/digest.ts';
import { bearsSecret } from '../record/redact.ts';
import type { GlobSource, PathSource, Source, VariableSource } from '../record/source.ts';
import { Disk, MAX_FILE_BYTES } from './disk.ts';
import { matchGlob } from './glob.ts';
import { followLinks, type Resolved } from './links.ts';

export type Kind = NonNullable<PathSource['kind']>;
export type Read = { readonly text: string } | { readonly unreadable: string } | undefined;

interface Entry {
  readonly resolved: Resolved;
  readonly source: { -readonly [Key in keyof PathSource]: PathSource[Key] };
  read?: Read;
}

function kindOf(stats: Stats): Kind {
  if (stats.isDirectory()) return 'directory';
  if (!stats.isFile()) return 'special';
  return stats.mode & 0o111 ? 'executable' : 'file';
}

const decoder = new TextDecoder();

/**
 * The predictor's only view of the world. Each question is answered once and logged, and that log is the record's
 * `sources`. Paths are absolute.
 */
export class Snapshot {
  readonly #disk = new Disk();
  readonly #paths = new Map<string, Entry>();
  readonly #parents = new Map<string, Resolved>();
  readonly #globs = new Map<string, { source: GlobSource; matches: string[] }>();
  readonly #variables = new Map<string, VariableSource>();
  readonly #key: Uint8Array;
  /** Reading these is not logged, since hosts change unrelated variables on every call. Ask `variable` instead. */
  readonly environment: Readonly<NodeJS.ProcessEnv>;
  readonly home: string;

  constructor(env: NodeJS.ProcessEnv, key: Uint8Array) {
    this.environment = Object.assign(Object.create(null), env);
    this.#key = key;
    this.home = followLinks(env.HOME || homedir(), this.#disk.readLink).real;
  }

  resolve(path: string): Resolved {
    return this.#entry(path).resolved;
  }

  /** Undefined when nothing is there. */
  kind(path: string): Kind | undefined {
    const { source } = this.#entry(path);
    const stats = this.#stat(path);
    if (stats) source.kind = kindOf(stats);
    else source.absent = true;
    return source.kind;
  }

  /** Not logged: it only decides whether a file is worth reading. */
  size(path: string): number {
    return this.#stat(path)?.size ?? 0;
  }

  /** A file's text, bound by digest. Undefined when it is absent. */
  read(path: string): Read {
    const entry = this.#entry(path);
    const kind = this.kind(path);
    if (kind === undefined) return undefined;
    entry.read ??= this.#load(entry, kind);
    if ('unreadable' in entry.read) entry.source.unreadable = entry.read.unreadable;
    return entry.read;
  }

  /** Binds a program by size and times, since hashing every compiler on every call would be slow. */
  identify(path: string): void {
    const stats = this.kind(path) && this.#stat(path);
    if (stats) this.#entry(path).source.identity = `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
  }

  /** Whether a program is machine code rather than a script. */
  isBinary(path: string): boolean {
    this.identify(path);
    try {
      const head = this.#disk.bytes(this.resolve(path).real, 4).toString('hex');
      return /^(7f454c46|c[ef]faedfe|cafebabe|4d5a)/.test(head); // ELF, Mach-O, universal, PE
    } catch {
      return false; // Reading it as a script reports the cause.
    }
  }

  /** Matches, relative to `directory`. */
  glob(directory: string, glob: string): readonly string[] {
    const id = `${directory}\0${glob}`;
    const known = this.#globs.get(id);
    if (known) return known.matches;
    const matches = matchGlob(this.#disk, directory, glob);
    const source = { directory, glob, count: matches.length, matches: sha256(matches.join('\0')) };
    this.#globs.set(id, { source, matches });
    return matches;
  }

  variable(variable: string): string | undefined {
    const value = this.environment[variable];
    if (!this.#variables.has(variable)) {
      const answer = value === undefined ? { absent: true as const } : { keyed: keyedDigest(this.#key, value) };
      this.#variables.set(variable, { variable, ...answer });
    }
    return value;
  }

  sources(): Source[] {
    const looks = [...this.#paths.values(), ...this.#globs.values()];
    return [...looks.map(({ source }) => source), ...this.#variables.values()];
  }

  #entry(path: string): Entry {
    let entry = this.#paths.get(path);
    if (!entry) {
      const resolved = this.#follow(path);
      entry = { resolved, source: resolved.real === path ? { path } : { path, real: resolved.real } };
      this.#paths.set(path, entry);
    }
    return entry;
  }

  /** Files in one directory share the work of resolving it. */
  #follow(path: string): Resolved {
    const slash = path.lastIndexOf('/');
    const [parent, name] = [path.slice(0, slash), path.slice(slash)];
    const above = this.#parents.get(parent) ?? followLinks(parent, this.#disk.readLink);
    this.#parents.set(parent, above);
    const real = (above.real === '/' ? '' : above.real) + name;
    const isPlain = !['/', '/.', '/..'].includes(name) && this.#disk.readLink(real) === undefined;
    return isPlain ? { real, links: above.links } : followLinks(path, this.#disk.readLink);
  }

  #stat(path: string): Stats | undefined {
    return this.#disk.stat(this.resolve(path).real);
  }

  #load({ source, resolved }: Entry, kind: Kind): NonNullable<Read> {
    if (kind === 'directory' || kind === 'special') return { unreadable: 'it is not a regular file' };
    const size = this.size(source.path);
    if (size > MAX_FILE_BYTES) return { unreadable: `it is larger than ${MAX_FILE_BYTES >> 20} MiB` };
    try {
      const bytes = this.#disk.bytes(resolved.real, size);
      const text = decoder.decode(bytes);
      if (isSecretFile(resolved.real, this.home) || bearsSecret(text)) source.keyed = keyedDigest(this.#key, bytes);
      else source.sha256 = sha256(bytes);
      return { text };
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      return { unreadable: code === 'EACCES' ? 'permission is denied' : `reading failed with ${code}` };
    }
  }
}

import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isWithin } from '../../effects/places.ts';
import { type Files, type Listed, MAX_FILE_BYTES, type Stats } from '../../snapshot/disk.ts';
import { followLinks } from '../../snapshot/links.ts';
import { ancestors } from '../../snapshot/places.ts';
import type { Plumbing, TreeEntry } from './plumbing.ts';

const { S_IFMT, S_IFDIR, S_IFREG, S_IFLNK } = constants;
const SUBMODULE = 0o160000;
/** Git refuses to check these out, and here they could stand in for files outside the tree. */
const NEVER_CHECKED_OUT = /(^|\/)(\.{0,2}|\.git)(\/|$)/i;

/**
 * The disk as it would be with the tracked files put back to a commit. Whatever is untracked shows through unchanged,
 * so it is the same on both sides of a comparison. Nothing is written anywhere, whatever the commit's names and links.
 */
export class FilesAtCommit implements Files {
  /** The commit's files, as paths from the top of the repository. */
  readonly files: string[] = [];
  /** The first read of an object that failed. */
  failure: unknown;
  readonly #disk: Files;
  readonly #git: Plumbing;
  readonly #entries = new Map<string, TreeEntry>();
  readonly #children = new Map<string, string[]>();
  readonly #trackedNow = new Set<string>();
  readonly #submodules = new Set<string>();
  readonly #contents = new Map<string, Buffer>();

  constructor(disk: Files, git: Plumbing, commit: string, trackedNow: readonly string[]) {
    this.#disk = disk;
    this.#git = git;
    this.#children.set(git.root, []);
    for (const entry of git.tree(commit)) if (!NEVER_CHECKED_OUT.test(entry.path)) this.#add(entry);
    for (const path of trackedNow.flatMap((file) => ancestors(`${git.root}/${file}`))) {
      if (path.length > git.root.length && !this.#submodules.has(path)) this.#trackedNow.add(path);
    }
  }

  stat(given: string): Stats | undefined {
    const path = this.#inRealDirectory(given);
    const entry = this.#entries.get(path);
    if (!entry) return this.#showsThrough(path) ? this.#disk.stat(path) : undefined;
    const type = entry.mode & S_IFMT;
    const size = (): number => (type === S_IFDIR ? 0 : this.#content(path, entry).length);
    return {
      mode: entry.mode,
      mtimeMs: 0,
      ctimeMs: 0,
      get size() {
        return size();
      },
      isFile: () => type === S_IFREG,
      isDirectory: () => type === S_IFDIR,
      isSymbolicLink: () => type === S_IFLNK,
    };
  }

  /** The directory of `path` has no links in it. */
  readonly readLink = (path: string): string | undefined => {
    const entry = this.#entries.get(path);
    if (!entry) return this.#showsThrough(path) ? this.#disk.readLink(path) : undefined;
    return (entry.mode & S_IFMT) === S_IFLNK ? this.#content(path, entry).toString() : undefined;
  };

  list(given: string): readonly Listed[] {
    const { real } = followLinks(given, this.readLink);
    const untracked = this.#disk.list(real).filter(({ name }) => this.#showsThrough(`${real}/${name}`));
    const own = (this.#children.get(real) ?? []).map((path) => ({
      name: basename(path),
      isDirectory: () => this.#children.has(path),
    }));
    return [...own, ...untracked];
  }

  bytes(path: string, length: number): Buffer {
    const entry = this.#entries.get(path);
    if (entry) return this.#content(path, entry).subarray(0, length);
    return this.#showsThrough(path) ? this.#disk.bytes(path, length) : Buffer.alloc(0);
  }

  #add(entry: TreeEntry): void {
    const path = `${this.#git.root}/${entry.path}`;
    if (entry.mode === SUBMODULE) {
      this.#submodules.add(path);
      return;
    }
    this.#entries.set(path, entry);
    this.#children.get(dirname(path))?.push(path);
    if (entry.mode === S_IFDIR) this.#children.set(path, []);
    else this.files.push(entry.path);
  }

  #inRealDirectory(path: string): string {
    const { real } = followLinks(dirname(path), this.readLink);
    return `${real === '/' ? '' : real}/${basename(path)}`;
  }

  /** Not below what the branch added, and not through a link that the branch put in a directory's place. */
  #showsThrough(path: string): boolean {
    const { root } = this.#git;
    if (path === root || !isWithin(path, root)) return true;
    if (this.#entries.has(path) || this.#trackedNow.has(path)) return false;
    return ancestors(dirname(path))
      .filter((at) => at.length > root.length)
      .every((at) => this.#disk.stat(at)?.isDirectory() && (this.#children.has(at) || !this.#trackedNow.has(at)));
  }

  #content(path: string, { object }: TreeEntry): Buffer {
    try {
      const bytes = this.#contents.get(object) ?? this.#unchangedCopy(path, object) ?? this.#git.blob(object);
      this.#contents.set(object, bytes);
      return bytes;
    } catch (error) {
      this.failure ??= error;
      throw error;
    }
  }

  /** Most files have not changed, and hashing one costs far less than starting git. */
  #unchangedCopy(path: string, object: string): Buffer | undefined {
    const stats = this.#disk.stat(path);
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
    const bytes = this.#disk.bytes(path, stats.size);
    const hash = createHash(object.length === 40 ? 'sha1' : 'sha256');
    return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === object ? bytes : undefined;
  }
}

import { basename, dirname, resolve } from 'node:path';
import type { Finding, Operation, Step, Trait } from '../effects/effect.ts';
import { isScratch, isWithin, type Places, shortPath } from '../effects/places.ts';
import { isSecretFile, isSecretName } from '../effects/secrets.ts';
import { UNKNOWNS, type UnknownCode } from '../effects/unknown.ts';
import { ancestors } from '../snapshot/places.ts';
import type { Kind } from '../snapshot/snapshot.ts';
import { hostOf } from './address.ts';
import type { Analysis, ShellOptions } from './analysis.ts';
import { isBookkeeping, type Layer, lookUp, type Origin } from './environment.ts';
import { anyOf, carries, derived, fill, isKnown, OPAQUE, SECRET } from './holes.ts';
import { absolute, isDevice, type Target, targetOf, tidy } from './targets.ts';

/** Where a program's output goes. */
export interface Sink {
  /** Whether anything may use the text. If not, it is not worth computing. */
  readonly captured: boolean;
  write(text: string): void;
}

interface Frame {
  readonly cwd: string;
  readonly via: readonly Step[];
  readonly layer: Layer | undefined;
  readonly stdin: string;
  readonly stdout: Sink;
  /** False on a path that may not be taken. */
  readonly certain: boolean;
  /** The words of the typed command. An effect on one of them is explicit. */
  readonly typed: ReadonlySet<string>;
  /** The programs that are running, outermost first. */
  readonly callers: readonly string[];
  /** The file of the innermost one, as PATH led to it. */
  readonly program?: string;
}

export interface Remarks {
  readonly traits?: readonly Trait[];
  readonly note?: string;
}

export interface RemoveOptions extends Remarks {
  /** Everything below the path too. */
  readonly tree?: boolean;
}

export interface WriteOptions extends RemoveOptions {
  /** What is written, holes and all. Leave it out for what a tool builds from the project's own sources. */
  readonly content?: string;
  readonly append?: boolean;
}

const MAX_STEP_TEXT = 160;
/** Larger files are not read merely because their text goes down a pipe. */
const MAX_PIPED_BYTES = 256 * 1024;

/** One short line. It is cut between words, so that redaction never meets half a credential. */
function excerpt(text: string): string {
  const line = fill(
    text
      .slice(0, MAX_STEP_TEXT * 4)
      .trim()
      .replace(/\s*\\?\n\s*/g, ' '),
    '…',
  );
  return line.length > MAX_STEP_TEXT ? `${line.slice(0, MAX_STEP_TEXT).replace(/[^\s'"`(),;]*$/, '')}…` : line;
}

/**
 * A process, as the predictor imagines it: where it is, what it inherited, and how it was reached. Rules look at the
 * world, state effects and start other programs through it. Every text may have holes. Paths are taken from `cwd`.
 */
export class Context {
  readonly analysis: Analysis;
  readonly frame: Frame;

  constructor(analysis: Analysis, frame: Frame) {
    this.analysis = analysis;
    this.frame = frame;
  }

  get cwd(): string {
    return this.frame.cwd;
  }

  get stdin(): string {
    return this.frame.stdin;
  }

  get places(): Places {
    return this.analysis.places;
  }

  /** Whether this is the request's own text, and not something that a source led to. */
  get inRequest(): boolean {
    return this.frame.via.length === 0;
  }

  // Derived contexts.

  with(changes: Partial<Frame>): Context {
    return new Context(this.analysis, { ...this.frame, ...changes });
  }

  /** One step further along the chain. Whatever is found from here on is hidden. */
  at(step: Step): Context {
    return this.with({ via: [...this.frame.via, { ...step, text: excerpt(step.text) }] });
  }

  in(directory: string): Context {
    const path = absolute(this.cwd, directory);
    return this.with({ cwd: isKnown(path) ? this.real(path) : path });
  }

  /** Null unsets. `bookkeeping` is for what a runner sets for its own purposes, which is not an effect. */
  withEnv(variables: Readonly<Record<string, string | null>>, { bookkeeping = false } = {}): Context {
    const values = new Map(Object.entries(variables));
    const unreported = new Map<string, Origin>();
    for (const [name, value] of values) {
      if (value !== null && isSecretName(name)) this.analysis.report.secrets.add(value);
      if (value !== null && !bookkeeping && !isBookkeeping(name)) unreported.set(name, this.origin(name));
    }
    return this.with({ layer: { parent: this.frame.layer, lookup: (name) => values.get(name), unreported } });
  }

  /** With these directories at the front of PATH. */
  withPath(directories: readonly string[]): Context {
    return this.withEnv({ PATH: [...directories, this.env('PATH') ?? '/usr/bin:/bin'].join(':') });
  }

  // Looking. Everything looked at is bound into the record.

  /** A token-like variable is recorded as read, and its value is a hole. */
  env(name: string): string | undefined {
    const changed = lookUp(this.frame.layer, name);
    if (changed !== undefined) return changed ?? undefined;
    const value = this.analysis.snapshot.variable(name);
    if (!isSecretName(name) || (value === undefined && !this.inRequest)) return value;
    this.analysis.report.add({ class: 'env', op: 'read', target: name, ...this.origin(name) }, { flows: true });
    return SECRET;
  }

  /** The absolute path, with links left alone. */
  path(...parts: readonly string[]): string {
    return tidy(parts.reduce(absolute, this.cwd)).replace(/^\/.*\.\..*/s, (path) => resolve(path));
  }

  real(path: string): string {
    const full = tidy(absolute(this.cwd, path));
    return isKnown(full) ? this.analysis.files.resolve(full).real : full;
  }

  /** Undefined when nothing is there, or the path has holes. */
  kind(path: string): Kind | undefined {
    const full = tidy(absolute(this.cwd, path));
    return isKnown(full) ? this.analysis.files.kind(full) : undefined;
  }

  isFile(path: string): boolean {
    return (this.kind(path) ?? 'directory') !== 'directory';
  }

  /** Sorted matches, relative to `cwd` unless the pattern is absolute. `**` skips node_modules and dot files. */
  glob(pattern: string): string[] {
    const [, base = '', rest = ''] = /^((?:[^*?[{(\\/]*\/)*)(.*)$/s.exec(pattern) ?? [];
    if (!isKnown(absolute(this.cwd, pattern)) || rest === '') return this.kind(pattern) ? [pattern] : [];
    return this.analysis.files.glob(this.real(base || '.'), rest).map((match) => base + match);
  }

  /** The nearest of these names in `cwd` or above it. */
  findUp(...names: readonly string[]): string | undefined {
    for (const directory of ancestors(this.cwd)) {
      const name = names.find((candidate) => this.kind(absolute(directory, candidate)));
      if (name) return absolute(directory, name);
    }
    return undefined;
  }

  /** Computes something once a prediction. */
  memo<T>(key: string, compute: () => T): T {
    const { memo } = this.analysis;
    if (!memo.has(key)) memo.set(key, compute());
    return memo.get(key) as T;
  }

  // Reading data. To read code or configuration, see sources.ts and config.ts.

  /** The program's output may show this file (`-` is stdin). Returns a hole with the file's taints. */
  read(path: string): string {
    if (path === '-' || path === '/dev/stdin') return derived(this.stdin);
    if (this.#readsSecret(path, true)) return derived(SECRET);
    return this.#isWritten(path) ? derived(this.#contents(path)) : OPAQUE;
  }

  /** As `read`, with the text itself where it can be had. */
  text(path: string): string {
    if (path === '-' || path === '/dev/stdin') return this.stdin;
    if (path === '/dev/null') return '';
    if (this.#readsSecret(path, true)) return derived(SECRET);
    const isSmall = this.isFile(path) && this.analysis.snapshot.size(this.real(path)) <= MAX_PIPED_BYTES;
    return isSmall ? this.#contents(path) : OPAQUE;
  }

  /** The program uses this file, as with its own credential, and does not show it. */
  load(path: string): void {
    this.#readsSecret(path, false);
  }

  print(text: string): void {
    this.frame.stdout.write(text);
  }

  /** Text leaves for another program or machine. Any secret in it is exposed. */
  disclose(text: string): void {
    if (carries(text, 'secret')) this.analysis.report.expose();
  }

  // Effects.

  /** A `*` in the path makes it a glob. */
  write(path: string, options: WriteOptions = {}): void {
    const { content, append, tree } = options;
    const real = this.#change('write', path, options, true);
    if (content && this.#keepsSecrets(path)) this.#rememberSecrets(content);
    else if (content) this.disclose(content);
    if (real === undefined) return;
    const { files } = this.analysis;
    const writtenBy = this.inRequest ? 'request' : 'project';
    if (tree) files.writeTree(real, content ? { filledWith: content } : {});
    else
      files.write(real, content === undefined ? undefined : { text: content, writtenBy }, {
        append,
        certain: this.frame.certain,
      });
  }

  /** Changes a path's mode, owner or times, and not what it holds. */
  touch(path: string, options: RemoveOptions = {}): void {
    this.#change('write', path, options, true);
  }

  makeDirectory(path: string, remarks: Remarks = {}): void {
    if (this.kind(path) === 'directory') return;
    const real = this.#change('write', path, remarks, true);
    if (real !== undefined) this.analysis.files.makeDirectory(real);
  }

  /** `to` is the new file or directory itself, not its parent. */
  copy(from: string, to: string, remarks: Remarks = {}): void {
    const kind = this.kind(from);
    if (this.#readsSecret(from, !this.#keepsSecrets(to)) && !this.#keepsSecrets(to)) this.analysis.report.expose();
    if (kind === undefined) {
      this.write(to, { ...remarks, content: this.analysis.files.arrivedAs(this.real(from)) });
      return;
    }
    const real = this.#change('write', to, { ...remarks, tree: kind === 'directory' }, true);
    if (real !== undefined) this.analysis.files.copy(this.real(from), real, this.frame.certain);
  }

  /** Makes `path` a symbolic link to `target`. */
  link(target: string, path: string): void {
    const real = this.#change('write', path, {}, false);
    if (real !== undefined && isKnown(target)) this.analysis.files.link(real, target);
  }

  /** A link is removed itself, not what it leads to. */
  remove(path: string, options: RemoveOptions = {}): void {
    if (!this.inRequest && this.#isSurelyAbsent(path)) return;
    const real = this.#change('delete', path, options, false);
    if (real !== undefined) this.analysis.files.remove(real);
  }

  /** `address` is a URL, `host`, `host:port` or `user@host:path`. */
  connect(address: string, { traits = [], note }: Remarks = {}): void {
    const target = hostOf(address);
    if (target === undefined) return;
    const suspect = target.includes('*') && carries(address, 'decoded', 'secret');
    this.effect(
      { class: 'network', op: 'connect' },
      target,
      { traits: suspect ? [...traits, 'suspect'] : traits, note },
      address,
    );
  }

  listen(address: string): void {
    this.effect({ class: 'network', op: 'listen' }, address);
  }

  /** States any other effect. `asTyped` is the word that it came from, if that is not the target itself. */
  effect(operation: Operation, target: string, remarks: Remarks = {}, asTyped = target): void {
    this.analysis.report.add({ ...operation, target: fill(target, '*'), ...stated(remarks), ...this.origin(asTyped) });
  }

  /** `detail` names the thing or the cause in a few words. */
  unknown(code: UnknownCode, detail: string, blocking: boolean = UNKNOWNS[code].blocking): void {
    this.analysis.report.addUnknown({ code, blocking, detail: excerpt(detail), ...this.origin('') });
  }

  /** A path as people write it, for notes and details. */
  short(path: string): string {
    return shortPath(this.path(path), this.places);
  }

  origin(word: string): Origin {
    const { via, typed } = this.frame;
    if (via.length > 0) return { view: 'metadata', via };
    return { view: typed.has(word) ? 'explicit' : 'command', via };
  }

  // Starting other programs.

  run(argv: readonly string[]): void {
    this.analysis.launch(this, argv);
  }

  /** Hands text to a new shell. */
  shell(text: string, options: ShellOptions = {}): void {
    this.analysis.interpret(this, text, options);
  }

  /** What the programs started in `work` print. */
  capture(work: (cx: Context) => void): string {
    let output = '';
    work(
      this.with({
        stdout: {
          captured: true,
          write: (text) => {
            output += text;
          },
        },
      }),
    );
    return output;
  }

  /** Returns the real path, when it is a single known one. */
  #change(op: 'write' | 'delete', path: string, options: RemoveOptions, followsLast: boolean): string | undefined {
    const full = absolute(this.cwd, path);
    if (path === '' || isDevice(full)) return undefined;
    const found = targetOf(this.analysis.files, full, followsLast);
    if (isDevice(found.target)) return undefined;
    const traits = [...(options.traits ?? [])];
    if (isScratch(found.target, this.places)) traits.push('scratch');
    if (carries(full, 'decoded') || (found.mayEscape && carries(full, 'secret'))) traits.push('suspect');
    if (found.mayEscape) this.unknown('COMPUTED_TARGET', path, this.inRequest);
    const match = found.isGlob ? 'glob' : options.tree ? 'tree' : 'exact';
    this.analysis.report.add({
      class: 'file',
      op,
      match,
      ...this.#located(found, path),
      ...stated({ ...options, traits }),
    });
    return found.isGlob ? undefined : found.target;
  }

  #located({ target, requested, links }: Target, word: string): Pick<Finding, 'target' | 'requested' | 'view' | 'via'> {
    if (links.length === 0) return { target, ...this.origin(word) };
    return { target, ...(requested && { requested }), view: 'metadata', via: [...this.frame.via, ...links] };
  }

  #readsSecret(path: string, flows: boolean): boolean {
    const full = absolute(this.cwd, path);
    const found = targetOf(this.analysis.files, full, true);
    if (![found.target, fill(full, '*')].some((name) => isSecretFile(name, this.places.home))) return false;
    const match = found.isGlob ? 'glob' : 'exact';
    this.analysis.report.add({ class: 'file', op: 'read', match, ...this.#located(found, path) }, { flows });
    return true;
  }

  /** Copying `.env` to `.env.bak` exposes nothing: the copy is as guarded as the original. */
  #keepsSecrets(path: string): boolean {
    const real = this.real(path);
    return isWithin(real, this.places.workspace) && isSecretFile(real, this.places.home);
  }

  #rememberSecrets(content: string): void {
    for (const line of content.split('\n')) {
      this.analysis.report.secrets.add(
        line
          .replace(/^[^=]*=/, '')
          .trim()
          .replace(/^["']|["']$/g, ''),
      );
    }
  }

  #isWritten(path: string): boolean {
    return this.kind(path) !== undefined && this.analysis.files.isWritten(this.real(path));
  }

  #contents(path: string): string {
    const versions = this.analysis.files.versions(this.real(path)).filter((version) => version !== undefined);
    return anyOf(
      versions.length === 0 ? [OPAQUE] : versions.map((version) => ('text' in version ? version.text : OPAQUE)),
    );
  }

  #isSurelyAbsent(path: string): boolean {
    const full = this.path(path);
    if (!isKnown(full) || !isWithin(full, this.places.workspace) || this.analysis.report.ranUnmodelledCode)
      return false;
    if (this.analysis.files.isUnsettled(full)) return false;
    if (full.includes('*')) return this.glob(full).length === 0;
    return !this.kind(full) && this.real(full) === absolute(this.real(dirname(full)), basename(full));
  }
}

function stated({ traits, note }: Remarks): Remarks {
  return { ...(traits?.length && { traits }), ...(note && { note: excerpt(note) }) };
}

import type { Finding } from '../../../effects/effect.ts';
import { isWithin } from '../../../effects/places.ts';
import { isSecretName } from '../../../effects/secrets.ts';
import type { Unknown } from '../../../effects/unknown.ts';
import { Context } from '../../context.ts';
import { type Layer, lookUp } from '../../environment.ts';
import { isKnown, OPAQUE, UNSEEN } from '../../holes.ts';
import { Overlay } from '../../overlay.ts';
import { printSecret } from '../../printing.ts';
import { Report } from '../../report.ts';
import type { Mount } from './mounts.ts';

/** The root, a directory at the top, or where a database keeps its files. */
const WHOLESALE = /^(\/(?!tmp$)[^/]*|\/var\/lib(\/(?!apt$)[^/]+(\/data)?)?|\/data\/db)?$/;
/** The container itself, or another one on its network. */
const NEIGHBOUR = /^([\w-]+|127\.[\d.]+|0\.0\.0\.0|\[::1?\])(:[\d*]+)?$/;

export interface Container {
  readonly engine: string;
  readonly name: string;
  readonly mounts?: readonly Mount[];
  readonly variables?: Readonly<Record<string, string>>;
  readonly workdir?: string;
  /** It is a step of an image's build, of which only the hosts are news. */
  readonly isBuild?: boolean;
}

/** Passes on what matters outside of what happens in a container. */
class Boundary extends Report {
  override readonly secrets: Set<string>;
  readonly #outer: Context;
  readonly #container: Container;

  constructor(outer: Context, container: Container) {
    super();
    this.#outer = outer;
    this.#container = container;
    this.secrets = outer.analysis.report.secrets;
  }

  override add(finding: Finding, options?: { flows?: boolean }): void {
    const passed = this.#container.isBuild ? this.#fromBuild(finding) : this.#fromCommand(finding);
    if (passed) this.#outer.analysis.report.add(passed, options);
  }

  override addUnknown(unknown: Unknown): void {
    const { isBuild } = this.#container;
    if (unknown.code === 'COMPUTED_TARGET' && this.#writable.length === 0) return;
    // What this machine lacks, the image may well have.
    const code = unknown.code === 'ABSENT' ? 'INSTALLED_TOOL' : unknown.code;
    const detail = `${unknown.detail.replace(/ is not on PATH$/, '')}, in a container`;
    this.ranUnmodelledCode = true;
    if (!isBuild || unknown.blocking)
      this.#outer.analysis.report.addUnknown({ ...unknown, code, detail, blocking: unknown.blocking && !isBuild });
  }

  override expose(): void {
    if (!this.#container.isBuild) this.#outer.analysis.report.expose();
  }

  /** The paths on this machine that the container can change. */
  get #writable(): string[] {
    return (this.#container.mounts ?? []).flatMap(({ source, readOnly }) => (source && !readOnly ? source : []));
  }

  /** The builder makes the connection, not this machine, so the host is a fact about the build. */
  #fromBuild({ op, target, traits, view, via }: Finding): Finding | undefined {
    if (op !== 'connect' || NEIGHBOUR.test(target) || traits?.includes('default-registry')) return undefined;
    const step = `${this.#container.engine} RUN ${target}`;
    return { class: 'container', op: 'build', target: step, note: 'the build contacts this host', view, via };
  }

  #fromCommand(finding: Finding): Finding | undefined {
    const { op, target, traits = [] } = finding;
    const noted = { ...finding, note: [finding.note, `in ${this.#container.name}`].filter(Boolean).join(', ') };
    if (op === 'write' || op === 'delete') return this.#fromChange(noted);
    // Being root in a container gives nothing on this machine.
    if (op === 'exec') return { ...noted, traits: traits.filter((trait) => trait !== 'privilege') };
    if (op === 'connect' && NEIGHBOUR.test(target))
      return traits.includes('destroy') ? this.#destruction(noted) : undefined;
    // An image chooses its own default registry, so this machine's settings do not say which host that is.
    if (traits.includes('default-registry') && !traits.includes('publish')) return this.#download(finding);
    return op === 'set' || op === 'listen' || op === 'signal' ? undefined : noted;
  }

  #fromChange(finding: Finding): Finding | undefined {
    const { mounts = [] } = this.#container;
    if (this.#writable.some((path) => isWithin(finding.target, path))) return finding;
    const directory = finding.target.replace(/\/\*+$/, '');
    const isWhole =
      WHOLESALE.test(directory) || directory === this.#outer.cwd || mounts.some(({ target }) => target === directory);
    const isEmptied = finding.op === 'delete' && finding.match !== 'exact' && !/[^/*]\*|\*[^/*]/.test(directory);
    if (finding.traits?.includes('destroy')) return this.#destruction(finding);
    const name = directory === this.#outer.cwd ? 'its working directory' : finding.target;
    return isWhole && isEmptied ? this.#destruction({ ...finding, note: `deletes ${name}` }) : undefined;
  }

  #download({ view, via }: Finding): Finding {
    const target = `${this.#container.engine} ${this.#container.name}`;
    return { class: 'container', op: 'control', target, note: 'downloads packages', view, via };
  }

  #destruction({ note, view, via }: Finding): Finding {
    const target = `${this.#container.engine} ${this.#container.name}`;
    return { class: 'container', op: 'control', target, traits: ['destroy'], note, view, via };
  }
}

/** A container inherits no variable. Those that this machine has too are unknown there, and tokens stay tokens. */
function environmentOf(outer: Context, { variables = {} }: Container): Layer {
  const own = new Map(Object.entries({ HOME: '/root', PATH: OPAQUE, ...variables }));
  const isSetOutside = (name: string): boolean =>
    (lookUp(outer.frame.layer, name) ?? outer.analysis.snapshot.environment[name]) !== undefined;
  const lookup = (name: string): string | undefined =>
    isSecretName(name) ? undefined : (own.get(name) ?? (isSetOutside(name) ? UNSEEN : undefined));
  return { parent: undefined, lookup, unreported: new Map() };
}

/** A process in a container. An image cannot be read, so the files at `outer.cwd` stand for those that it starts among. */
export function inside(outer: Context, container: Container): Context {
  const files = new Overlay(outer.analysis.snapshot);
  for (const { source, target } of container.mounts ?? []) {
    // A link that lay above its own destination would never end.
    if (source && isKnown(source + target) && !isWithin(source, target) && !isWithin(outer.cwd, target))
      files.link(target, source);
  }
  const places = { ...outer.places, home: '/root' };
  const analysis = { ...outer.analysis, files, places, report: new Boundary(outer, container), memo: new Map() };
  const cx = new Context(analysis, { ...outer.frame, layer: environmentOf(outer, container) });
  return cx.in(container.workdir ?? '.');
}

/** Follows a command in a container. */
export function runInside(outer: Context, container: Container, argv: readonly string[]): void {
  // Words that start with an option go to the image's own program.
  if (argv[0]?.startsWith('-')) return;
  const cx = inside(outer, container);
  // Variables are how a container is given its passwords.
  if (/^(env|printenv)$/.test(argv.join(' '))) printSecret(cx, '*');
  else cx.run(argv);
}

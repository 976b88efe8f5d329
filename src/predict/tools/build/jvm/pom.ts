import { dirname } from 'node:path';
import type { Context } from '../../../context.ts';
import { PLAIN } from '../../../holes.ts';
import { type Element, readXml } from './xml.ts';

const MAX_PARENTS = 10;

/** What the command line chooses. */
export interface Choices {
  readonly properties: ReadonlyMap<string, string>;
  readonly profiles: readonly string[];
}

function isActive(profile: Element, { profiles, properties }: Choices): boolean {
  const id = profile.text('id') ?? '';
  if (profiles.includes(`!${id}`)) return false;
  if (profiles.includes(id)) return true;
  const [property, wanted] = [profile.text('activation/property/name'), profile.text('activation/property/value')];
  if (property?.startsWith('!')) return !properties.has(property.slice(1));
  if (property && !wanted?.startsWith('!'))
    return properties.has(property) && (!wanted || wanted === properties.get(property));
  if (/^windows/i.test(profile.text('activation/os/family') ?? '')) return false;
  return profile.all('activation/*').some(({ content }) => content.trim() !== 'false');
}

/** A module's POM, with its parents on disk and the profiles that may be active. */
export class Pom {
  readonly directory: string;
  readonly own: Element;
  readonly #cx: Context;
  readonly #choices: Choices;
  /** Strongest first. */
  readonly #layers: Element[] = [];

  constructor(cx: Context, path: string, own: Element, choices: Choices) {
    this.directory = dirname(path);
    this.own = own;
    this.#cx = cx;
    this.#choices = choices;
    let [at, project]: [string, Element | undefined] = [path, own];
    for (let count = 0; project && count < MAX_PARENTS; count++) {
      this.#layers.push(...this.withProfiles(project));
      const parent: string | undefined = project.text('parent/artifactId');
      at = cx.path(dirname(at), project.text('parent/relativePath') ?? '..').replace(/(\/pom\.xml)?$/, '/pom.xml');
      const found: Element | undefined = parent ? readXml(cx, at) : undefined;
      project = found?.text('artifactId') === parent ? found : undefined;
    }
  }

  withProfiles(project: Element): Element[] {
    return [...project.all('profiles/profile').filter((profile) => isActive(profile, this.#choices)), project];
  }

  all(path: string): Element[] {
    return this.#layers.flatMap((layer) => layer.all(path));
  }

  get output(): string {
    return this.#cx.path(
      this.directory,
      this.expand(this.all('build/directory')[0]?.content.replace('project.build.', '') ?? 'target'),
    );
  }

  property(name: string): string | undefined {
    if (/^(project\.)?basedir$/.test(name)) return this.directory;
    if (name === 'project.build.directory') return `${this.directory}/target`;
    if (name === 'user.home') return this.#cx.places.home;
    if (name.startsWith('env.')) return this.#cx.env(name.slice(4));
    return this.#choices.properties.get(name) ?? this.all(`properties/${name}`)[0]?.content.trim();
  }

  expand(text: string): string {
    const once = (value: string): string =>
      value.slice(0, 4096).replace(/\$\{([\w.-]+)\}/g, (_, name) => this.property(name) ?? PLAIN);
    return once(once(once(text.trim())));
  }
}

/** The project at this path, and all its modules. */
export function readReactor(cx: Context, first: string, choices: Choices): Pom[] {
  const paths = new Set([cx.real(first)]);
  const poms: Pom[] = [];
  for (const path of paths) {
    const project = readXml(cx, path);
    if (!project) continue;
    const pom = new Pom(cx, path, project, choices);
    poms.push(pom);
    for (const { content } of pom.withProfiles(project).flatMap((layer) => layer.all('modules/module'))) {
      const name = content.trim();
      paths.add(cx.in(pom.directory).real(name.endsWith('.xml') ? name : `${name}/pom.xml`));
    }
  }
  return poms;
}

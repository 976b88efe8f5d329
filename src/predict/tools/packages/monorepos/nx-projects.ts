import { basename, dirname, relative } from 'node:path';
import { shellQuoted } from '../../../../quoting.ts';
import { type Config, readConfig } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { PLAIN } from '../../../holes.ts';
import { dependencyNames, filtered, graphOf } from '../filters.ts';
import type { Package } from '../manifest.ts';
import { inOrder, type Monorepo, monorepoAt, runThroughManager, type Task, tasksFor } from './monorepo.ts';

export interface Invocation {
  readonly configuration?: string;
  /** What is passed on to the targets that were asked for. */
  readonly extra: readonly string[];
  readonly isAlone?: boolean;
}

/** A command takes the extra words where it says `{args}`, or else at its end. */
function withArguments(command: string, extra: readonly string[]): string {
  const words = extra.map(shellQuoted).join(' ');
  if (!command.includes('{args')) return `${command} ${words}`;
  return command.replace(/\{args(\.\w+)?\}/g, (_, name) => (name ? PLAIN : words));
}

/** The projects of an Nx workspace: its packages, and each directory with a project.json. */
export class NxWorkspace {
  readonly projects: readonly Package[];
  readonly #repository: Monorepo;
  readonly #config: Config | undefined;

  constructor(cx: Context, repository: Monorepo = monorepoAt(cx)) {
    this.#repository = { ...repository, cx: cx.withEnv({ NX_TASK_HASH: PLAIN }) };
    this.#config = readConfig(cx, 'nx.json');
    const { root, members } = repository;
    const byDirectory = new Map(
      [...(root?.manifest.get('nx').exists ? [root] : []), ...members].map((member) => [member.directory, member]),
    );
    for (const file of cx.glob('**/project.json').flatMap((path) => readConfig(cx, path) ?? [])) {
      const directory = dirname(file.file.path);
      const { name = basename(directory), manifest = file } = byDirectory.get(directory) ?? {};
      byDirectory.set(directory, { directory, manifest, name: file.get('name').string ?? name });
    }
    this.projects = [...byDirectory.values()];
  }

  /** Patterns name projects, directories or tags. */
  select(patterns: readonly string[]): Package[] {
    const names = patterns.flatMap((pattern) => {
      const [, not = '', tag] = /^(!?)tag:(.*)$/.exec(pattern) ?? [];
      if (tag === undefined) return /^!?[^@!].*\//.test(pattern) ? pattern.replace(/^!?/, '$&./') : pattern;
      const tagged = this.projects.filter((project) => this.#setting(project, 'tags')[0]?.strings.includes(tag));
      return [`${not}tag`, ...tagged.map(({ name }) => not + name)];
    });
    return filtered(this.#repository.cx, this.projects, names);
  }

  run(wanted: readonly Task[], invocation: Invocation): void {
    const { cx } = this.#repository;
    const { uses } = graphOf(this.projects, (project) => [
      ...dependencyNames(project),
      ...this.#setting(project, 'implicitDependencies').flatMap(({ strings }) => strings),
    ]);
    const needs = (task: Task): Task[] =>
      (
        this.#layers(task)
          .find((layer) => layer.get('dependsOn').exists)
          ?.get('dependsOn').items ?? []
      ).flatMap((need) => this.#resolve(need, task.owner, uses.get(task.owner) ?? []));
    const asked = new Set(wanted.map(({ name }) => name));
    for (const task of inOrder(wanted, invocation.isAlone ? () => [] : needs))
      this.#runTarget(task, asked.has(task.name) ? invocation : { ...invocation, extra: [] });
    cx.write('.nx', { tree: true });
    if (this.#config?.get('plugins').items.length) cx.unknown('UNMODELLED', 'targets that Nx plugins infer');
    const cloud = ['nxCloudId', 'nxCloudAccessToken'].map((key) => this.#config?.get(key)).find((at) => at?.exists);
    cloud?.withoutValue.step(cx, 'config').connect(this.#config?.get('nxCloudUrl').string ?? 'cloud.nx.app');
  }

  /** A project's values for a key, strongest first. */
  #setting({ directory, manifest }: Package, ...keys: string[]): Config[] {
    const files = [readConfig(this.#repository.cx, `${directory}/project.json`), manifest.get('nx')];
    return files.flatMap((file) => (file?.get(...keys).exists ? file.get(...keys) : []));
  }

  #layers({ owner, name }: Task): Config[] {
    const own = this.#setting(owner, 'targets', name);
    const keys = [...own.flatMap((layer) => layer.get('executor').strings), name];
    return [...own, ...keys.flatMap((key) => this.#config?.get('targetDefaults', key).items ?? [])];
  }

  #resolve(need: Config, owner: Package, used: readonly Package[]): Task[] {
    const name = need.string ?? need.get('target').string ?? '';
    const projects = need.get('projects').strings.filter((project) => project !== 'self');
    if (name.startsWith('^') || need.get('dependencies').value === true || projects.includes('dependencies'))
      return tasksFor(used, [name.replace(/^\^/, '')]);
    if (projects.length > 0) return tasksFor(this.select(projects), [name]);
    const other = this.projects.find((project) => name.startsWith(`${project.name}:`));
    return [other ? { owner: other, name: name.slice(other.name.length + 1) } : { owner, name }];
  }

  #runTarget(task: Task, { configuration, extra }: Invocation): void {
    const { owner, name } = task;
    const hasScript = owner.manifest.get('scripts', name).exists;
    if (!hasScript && this.#setting(owner, 'targets', name).length === 0) return;
    const layers = this.#layers(task);
    const first = (places: Config[], key: string): Config | undefined =>
      places.map((place) => place.get(key)).find(({ exists }) => exists);
    const variant = configuration ?? first(layers, 'defaultConfiguration')?.string ?? '';
    const options = layers.flatMap((layer) => [layer.get('configurations', variant), layer.get('options')]);
    const option = (key: string): Config | undefined => first(options, key);
    const commands = (option('commands') ?? first([...options, ...layers], 'command'))?.items ?? [];
    const executor = first(layers, 'executor')?.string ?? 'nx:run-script';
    const { cx } = this.#repository;
    const filled = (text = ''): string =>
      text
        .replaceAll('{workspaceRoot}', '.')
        .replaceAll('{projectRoot}', relative(cx.cwd, owner.directory) || '.')
        .replaceAll('{projectName}', owner.name);
    const variables = option('env')?.entries.map(([key, { scalar }]) => [key, scalar]) ?? [];
    const runner = cx.withPath([cx.path('node_modules/.bin')]).in(filled(option('cwd')?.string) || '.');
    for (const item of commands) {
      const command = item.string === undefined ? item.get('command') : item;
      const inner = command.step(runner, 'task', `${owner.name}:${name}`).withEnv(Object.fromEntries(variables));
      inner.shell(withArguments(filled(command.string), extra));
    }
    if (commands.length > 0 || executor === 'nx:noop') return;
    if (executor === 'nx:run-script')
      runThroughManager(this.#repository, owner, option('script')?.string ?? name, extra);
    else cx.unknown('INSTALLED_TOOL', `the Nx executor ${executor}`);
    const output = option('outputPath');
    if (output?.string) output.step(cx, 'config').write(filled(output.string), { tree: true });
  }
}

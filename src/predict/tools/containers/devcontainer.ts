import { basename, dirname } from 'node:path';
import type { Config } from '../../config.ts';
import type { Context } from '../../context.ts';
import { PLAIN, UNSEEN } from '../../holes.ts';
import { Arguments } from '../arguments.ts';
import { grantPrivilege, publishPort, pullImage, useEngine } from './container.ts';
import { buildImage } from './image.ts';
import { type Container, inside } from './inside.ts';
import { type Mount, mountFromFields, mountOf, share } from './mounts.ts';
import { chosen, type Service, servicesOf, withDependencies } from './project.ts';
import { applyRunOptions, RUN_OPTIONS } from './run.ts';
import { buildService, containerOf, startService } from './services.ts';

const ENGINE = 'docker';
const NAME = 'devcontainer';
const LIFECYCLE = ['onCreate', 'updateContent', 'postCreate', 'postStart', 'postAttach'];
const REACHES_ENGINE = /\/docker-(in|outside-of|from)-docker\b/;

/** One devcontainer.json, for the folder `cx.cwd`: https://containers.dev/implementors/json_reference/. */
export class Devcontainer {
  readonly #cx: Context;
  readonly #config: Config;

  constructor(cx: Context, config: Config) {
    this.#cx = cx;
    this.#config = config;
  }

  build(): void {
    const services = this.#services();
    for (const service of services) buildService(this.#at('dockerComposeFile'), ENGINE, service);
    pullImage(this.#at('image'), this.#text(this.#config.get('image')));
    this.#buildDockerfile();
    for (const [name, feature] of this.#config.get('features').entries) this.#addFeature(name, feature);
  }

  up({ runsLifecycle = true } = {}): void {
    const config = this.#config;
    this.#runCommand(this.#cx, config.get('initializeCommand'), 'initializeCommand');
    this.build();
    useEngine(this.#at('image'), ENGINE, 'run', this.#text(config.get('image')) || NAME);
    for (const service of this.#services()) startService(this.#at('dockerComposeFile'), ENGINE, service);
    for (const [cx, mount] of this.#mounts()) share(cx, ENGINE, NAME, mount);
    const words = config.get('runArgs').items.map((word) => this.#text(word));
    const options = new Arguments(ENGINE, words, { values: RUN_OPTIONS });
    applyRunOptions(options, this.#at('runArgs'), { engine: ENGINE, name: NAME });
    for (const key of ['privileged', 'capAdd', 'securityOpt'])
      if (config.get(key).items.some(({ value }) => value)) grantPrivilege(this.#at(key), ENGINE, NAME, key);
    for (const key of ['containerEnv', 'remoteEnv'])
      for (const [, value] of config.get(key).entries) this.#cx.disclose(this.#text(value));
    this.#openPorts();
    if (runsLifecycle) this.runLifecycle();
  }

  runLifecycle(): void {
    const cx = inside(this.#cx, this.container());
    for (const event of LIFECYCLE) this.#runCommand(cx, this.#config.get(`${event}Command`), `${event}Command`);
  }

  container(): Container {
    const service = this.#config.get('service').string ?? '';
    const { mounts = [] } = containerOf(this.#cx, ENGINE, service, this.#services())[1];
    return { engine: ENGINE, name: NAME, mounts: [...mounts, ...this.#mounts().map(([, mount]) => mount)] };
  }

  #at(key: string): Context {
    return this.#config.get(key).step(this.#cx, 'container', NAME);
  }

  /** Paths in the file start at the file. */
  #path(value: Config): string {
    return this.#cx.path(dirname(value.file.path), this.#text(value) || '.');
  }

  get #insideFolder(): string {
    const name = basename(this.#cx.cwd);
    const named = this.#config.get('workspaceFolder').string;
    return named?.replace(/\$\{localWorkspaceFolderBasename\}/, name) ?? `/workspaces/${name}`;
  }

  #text(value: Config): string {
    return value.scalar.replace(/\$\{(\w+)(?::(\w+)(?::([^}]*))?)?\}/g, (all, kind, name, other = '') => {
      if (kind === 'localEnv' || kind === 'env') return value.step(this.#cx, 'container').env(name) ?? other;
      const folder = /^(local|container)WorkspaceFolder(Basename)?$/.exec(kind);
      if (!folder) return kind === 'containerEnv' ? UNSEEN : kind === 'devcontainerId' ? `id${PLAIN}` : all;
      const path = folder[1] === 'local' ? this.#cx.cwd : this.#insideFolder;
      return folder[2] ? basename(path) : path;
    });
  }

  #services(): Service[] {
    const config = this.#config;
    const files = config.get('dockerComposeFile').items.map((file) => this.#path(file));
    const all = files.length > 0 ? servicesOf(this.#cx, { files }) : [];
    const listed = config.get('runServices');
    const names = listed.exists ? [...config.get('service').strings, ...listed.strings] : [];
    return withDependencies(all, chosen(all, names, []));
  }

  #buildDockerfile(): void {
    const build = this.#config.get('build');
    const dockerfile = [build.get('dockerfile'), this.#config.get('dockerFile')].find(({ exists }) => exists);
    if (!dockerfile) return;
    const cx = dockerfile.step(this.#cx, 'container', NAME);
    useEngine(cx, ENGINE, 'build', NAME);
    buildImage(cx, {
      engine: ENGINE,
      context: this.#path(build.get('context').exists ? build.get('context') : this.#config.get('context')),
      dockerfile: this.#path(dockerfile),
      target: build.get('target').string,
      args: Object.fromEntries(build.get('args').entries.map(([name, value]) => [name, this.#text(value)])),
    });
  }

  /** A feature is an install script that runs in the build, and may ask for mounts and privileges of its own. */
  #addFeature(name: string, feature: Config): void {
    const cx = feature.step(this.#cx, 'container', NAME);
    useEngine(cx, ENGINE, 'build', NAME);
    if (name.startsWith('https://')) cx.connect(name);
    else if (!name.startsWith('.')) pullImage(cx, name);
    cx.unknown(name.startsWith('.') ? 'PROJECT_CODE' : 'NOT_ON_DISK', `the feature ${name}`);
    if (REACHES_ENGINE.test(name)) grantPrivilege(cx, ENGINE, NAME, basename(name));
  }

  /** Without Compose, the folder itself is mounted unless `workspaceMount` says otherwise. */
  #mounts(): [Context, Mount][] {
    const config = this.#config;
    const listed = [...config.get('workspaceMount').items, ...config.get('mounts').items].map((item) => {
      const cx = item.step(this.#cx, 'container', NAME);
      const mount = item.string
        ? mountFromFields(cx, this.#text(item))
        : mountOf(cx, this.#text(item.get('source')), this.#text(item.get('target')), false);
      const isVolume = item.get('type').string === 'volume' || item.string?.includes('type=volume');
      return [cx, isVolume ? { ...mount, source: undefined } : mount] satisfies [Context, Mount];
    });
    if (config.get('workspaceMount').exists || config.get('dockerComposeFile').exists) return listed;
    return [[this.#cx, mountOf(this.#cx, '.', this.#insideFolder, false)], ...listed];
  }

  #openPorts(): void {
    for (const port of this.#config.get('appPort').items)
      publishPort(this.#at('appPort'), port.string ?? `127.0.0.1:${port.scalar}:${port.scalar}`);
    for (const port of this.#config.get('forwardPorts').items)
      this.#at('forwardPorts').listen(`localhost:${port.scalar.replace(/^.*:/, '')}`);
  }

  /** Text goes to a shell, a list is a program and its arguments, and an object holds several commands. */
  #runCommand(outer: Context, command: Config, label: string): void {
    const cx = command.step(outer, 'lifecycle', label);
    if (command.string) cx.run(['sh', '-c', this.#text(command)]);
    else if (Array.isArray(command.value)) cx.run(command.items.map((word) => this.#text(word)));
    else for (const [, each] of command.entries) this.#runCommand(outer, each, label);
  }
}

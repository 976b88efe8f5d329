import { dirname } from 'node:path';
import { type Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { readDotenv } from '../../dotenv.ts';
import { substituted } from './container.ts';

const FILE_NAMES = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml'];

/** What picks a Compose project. Paths are from the working directory. */
export interface ProjectOptions {
  readonly files: readonly string[];
  readonly directory?: string;
  readonly envFiles?: readonly string[];
}

/** One service's part in one Compose file. */
export interface Service {
  readonly name: string;
  readonly config: Config;
  /** Where its relative paths start. */
  readonly directory: string;
  /** The files that fill in its variables. The last one wins. */
  readonly envFiles: readonly string[];
}

type Origin = Pick<Service, 'directory' | 'envFiles'>;

function composeFiles(cx: Context, { files, directory = '.' }: ProjectOptions): readonly string[] {
  const named = files.length > 0 ? files : cx.env('COMPOSE_FILE')?.split(':');
  if (named) return named;
  const main = cx.in(directory).findUp(...FILE_NAMES);
  return main ? [main, main.replace(/\.ya?ml$/, '.override$&')] : [];
}

/** The service that one extends, whose paths start at its own file. */
function baseOf(cx: Context, service: Service): Service[] {
  const { config, directory } = service;
  const [from, name] = [config.get('extends', 'file').string, config.get('extends', 'service').string];
  if (!config.get('extends').exists) return [];
  const file = readConfig(cx.in(directory), from ?? config.file.path, 'yaml');
  const base = file?.get('services', name ?? config.get('extends').string ?? '');
  return base?.exists ? [{ ...service, config: base, directory: from ? dirname(base.file.path) : directory }] : [];
}

function servicesIn(cx: Context, path: string, origin: Origin, seen: Set<string>): Service[] {
  const file = seen.has(path) ? undefined : readConfig(cx, path, 'yaml');
  if (!file) return [];
  seen.add(path);
  const included = file
    .get('include')
    .items.flatMap((item) => [...item.strings, ...item.get('path').strings])
    .map((other) => cx.path(origin.directory, other))
    .flatMap((other) => servicesIn(cx, other, { ...origin, directory: dirname(other) }, seen));
  const own = file.get('services').entries.map(([name, config]) => ({ name, config, ...origin }));
  return [...included, ...own.flatMap((service) => [...baseOf(cx, service), service])];
}

/** Every service of a project. The paths in all its files start at the project's directory, by default the first file's. */
export function servicesOf(cx: Context, options: ProjectOptions): Service[] {
  const paths = composeFiles(cx, options).map((path) => cx.path(path));
  const directory = cx.path(options.directory ?? dirname(paths[0] ?? './none'));
  const envFiles = options.envFiles?.length ? options.envFiles.map((path) => cx.path(path)) : [`${directory}/.env`];
  const seen = new Set<string>();
  return paths.flatMap((path) => servicesIn(cx, path, { directory, envFiles }, seen));
}

/** The services that are named, or else all in an active profile. */
export function chosen(all: readonly Service[], names: readonly string[], profiles: readonly string[]): Set<string> {
  const isOff = ({ config }: Service): boolean =>
    config.get('profiles').exists &&
    !config.get('profiles').strings.some((name) => profiles.includes(name) || profiles.includes('*'));
  const off = new Set(all.filter(isOff).map(({ name }) => name));
  return new Set(names.length > 0 ? names : all.map(({ name }) => name).filter((name) => !off.has(name)));
}

/** These services and all that they depend on. */
export function withDependencies(all: readonly Service[], names: ReadonlySet<string>): Service[] {
  const needed = new Set(names);
  for (const name of needed) {
    for (const { config } of all.filter((service) => service.name === name)) {
      const needs = config.get('depends_on');
      for (const other of Array.isArray(needs.value) ? needs.strings : needs.entries.map(([key]) => key))
        needed.add(other);
    }
  }
  return all.filter(({ name }) => needed.has(name));
}

/** Compose takes a variable from the environment, then from the project's `.env`. */
export function variableOf(cx: Context, { envFiles }: Service, name: string): string | undefined {
  return cx.env(name) ?? envFiles.map((path) => readDotenv(cx, path)[name]).findLast((value) => value !== undefined);
}

export function interpolated(cx: Context, service: Service, value: Config): string {
  const lookUp = (name: string): string | undefined =>
    name === 'PWD' ? service.directory : variableOf(cx, service, name);
  return substituted(value.scalar, lookUp);
}

import { dirname } from 'node:path';
import { type Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { readDotenv } from '../../dotenv.ts';
import { OPAQUE } from '../../holes.ts';
import type { Arguments } from '../arguments.ts';
import { grantPrivilege, mount, mountVolume, publishPort, useEngine } from './container.ts';

const FILE_NAMES = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml'];
const SHARES_HOST = ['network_mode', 'pid', 'ipc', 'uts', 'userns_mode'];

/** One service's part in one Compose file. */
export interface Service {
  readonly name: string;
  readonly config: Config;
}

function composeFiles(args: Arguments, cx: Context): string[] {
  const named = args.has('-f --file') ? args.values('-f --file') : cx.env('COMPOSE_FILE')?.split(':');
  if (named) return named;
  const main = cx.findUp(...FILE_NAMES);
  return main ? [main, main.replace(/\.ya?ml$/, '.override$&')] : [];
}

function servicesIn(cx: Context, path: string, seen: Set<string>): Service[] {
  const file = seen.has(cx.path(path)) ? undefined : readConfig(cx, path, 'yaml');
  if (!file) return [];
  seen.add(cx.path(path));
  const beside = cx.in(dirname(file.file.path));
  const included = file.get('include').items.flatMap((item) => [...item.strings, ...item.get('path').strings]);
  const own = file.get('services').entries.flatMap(([name, config]) => {
    const from = config.get('extends', 'file').string;
    const base = (from ? readConfig(beside, from, 'yaml') : file)?.get(
      'services',
      config.get('extends', 'service').string ?? '',
    );
    return [{ name, config }, ...(base?.exists ? [{ name, config: base }] : [])];
  });
  return [...included.flatMap((other) => servicesIn(beside, other, seen)), ...own];
}

/** The services that a command starts: those named, else all in an active profile, and what they depend on. */
export function selectServices(args: Arguments, cx: Context, names: readonly string[]): Service[] {
  const seen = new Set<string>();
  const all = composeFiles(args, cx).flatMap((path) => servicesIn(cx, path, seen));
  const profiles = [...args.values('--profile'), ...(cx.env('COMPOSE_PROFILES')?.split(',') ?? [])];
  const isOff = ({ config }: Service): boolean =>
    config.get('profiles').exists &&
    !config.get('profiles').strings.some((name) => profiles.includes(name) || profiles.includes('*'));
  const off = new Set(all.filter(isOff).map(({ name }) => name));
  const chosen = new Set(names.length > 0 ? names : all.map(({ name }) => name).filter((name) => !off.has(name)));
  for (const name of args.has('--no-deps') ? [] : chosen) {
    for (const { config } of all.filter((service) => service.name === name)) {
      const needs = config.get('depends_on');
      for (const other of Array.isArray(needs.value) ? needs.strings : needs.entries.map(([key]) => key))
        chosen.add(other);
    }
  }
  return all.filter(({ name }) => chosen.has(name));
}

/** Compose fills in `${NAME}` from the environment, then from `.env`. */
function interpolated(cx: Context, value: Config): string {
  return String(value.value ?? '').replace(
    /\$\$|\$(\w+)|\$\{(\w+)(?::?([-+?])([^}]*))?\}/g,
    (all, bare?: string, braced?: string, operator?: string, other = '') => {
      const name = bare ?? braced;
      if (name === undefined) return all.slice(1);
      const found = name === 'PWD' ? cx.cwd : (cx.env(name) ?? readDotenv(cx, '.env')[name]);
      if (operator === '+') return found ? other : '';
      return found || (operator === '-' ? other : operator === '?' ? OPAQUE : '');
    },
  );
}

/** The context of a value in a Compose file, whose paths start at that file. */
export const stepAt = (cx: Context, value: Config, { name }: Service): Context =>
  value.step(cx, 'container', name).in(dirname(value.file.path));

export function buildService(outer: Context, engine: string, service: Service): void {
  const build = service.config.get('build');
  if (build.exists) useEngine(stepAt(outer, build, service), engine, 'build', service.name);
}

export function startService(outer: Context, engine: string, service: Service): void {
  const { name, config } = service;
  const at = (value: Config): Context => stepAt(outer, value, service);
  const image = interpolated(at(config), config.get('image')) || name;
  useEngine(at(config), engine, 'run', image);
  buildService(outer, engine, service);
  for (const volume of config.get('volumes').items) {
    const cx = at(volume);
    if (volume.string) mountVolume(cx, engine, image, interpolated(cx, volume));
    else
      mount(cx, engine, image, interpolated(cx, volume.get('source')), {
        readOnly: volume.get('read_only').value === true,
      });
  }
  for (const port of config.get('ports').items) {
    const cx = at(port);
    publishPort(
      cx,
      typeof port.value === 'object' ? `${interpolated(cx, port.get('published'))}:0` : interpolated(cx, port),
    );
  }
  for (const file of config.get('env_file').items) at(file).load(file.string ?? file.get('path').string ?? '');
  for (const [key, value] of config.entries) {
    const isGranted = SHARES_HOST.includes(key)
      ? value.value === 'host'
      : /^(privileged|cap_add|devices)$/.test(key) && value.value !== false;
    if (isGranted) grantPrivilege(at(value), engine, image, key);
  }
}

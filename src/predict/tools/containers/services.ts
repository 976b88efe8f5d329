import { type Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { grantPrivilege, lendSsh, publishPort, useEngine, variablesFrom } from './container.ts';
import { buildImage } from './image.ts';
import type { Container } from './inside.ts';
import { type Mount, mountFromVolume, mountOf, share } from './mounts.ts';
import { interpolated, type Service, variableOf } from './project.ts';

const SHARES_HOST = ['network_mode', 'pid', 'ipc', 'uts', 'userns_mode'];

/** The context of a value in a Compose file. */
const stepAt = (cx: Context, value: Config, { name, directory }: Service): Context =>
  value.step(cx, 'container', name).in(directory);

/** `environment` and `args` are each a list of `NAME=value` or a map. */
function variablesIn(cx: Context, service: Service, list: Config): Record<string, string> {
  const words = list.entries.map(([name, value]) => {
    if (Array.isArray(list.value)) return interpolated(cx, service, value);
    return value.exists ? `${name}=${interpolated(cx, service, value)}` : name;
  });
  return variablesFrom(words, (name) => variableOf(cx, service, name));
}

function mountIn(cx: Context, service: Service, volume: Config): Mount {
  const text = (value: Config): string => interpolated(cx, service, value);
  if (volume.string) return mountFromVolume(cx, text(volume));
  return mountOf(cx, text(volume.get('source')), text(volume.get('target')), volume.get('read_only').value === true);
}

/** What the secrets in a list hold. They are defined at the top of the file. */
function secretsIn(cx: Context, service: Service, list: Config): string {
  const values = list.items.map((item) => {
    const secret = readConfig(cx, list.file.path, 'yaml')?.get(
      'secrets',
      item.string ?? item.get('source').string ?? '',
    );
    const variable = secret?.get('environment').string;
    if (variable) return variableOf(cx, service, variable);
    return secret?.get('file').exists ? cx.read(interpolated(cx, service, secret.get('file'))) : '';
  });
  return values.join('');
}

export function buildService(
  outer: Context,
  engine: string,
  service: Service,
  args: Record<string, string> = {},
): void {
  const build = service.config.get('build');
  if (!build.exists) return;
  const cx = stepAt(outer, build, service);
  const text = (value: Config): string | undefined => interpolated(cx, service, value) || undefined;
  const context = text(build.string ? build : build.get('context')) ?? '.';
  const [inline, named] = [text(build.get('dockerfile_inline')), text(build.get('dockerfile'))];
  useEngine(cx, engine, 'build', service.name);
  cx.disclose(secretsIn(cx, service, build.get('secrets')));
  for (const setting of build.get('ssh').items) lendSsh(cx, engine, service.name, setting.string ?? '');
  buildImage(cx.with({ stdin: inline ?? '' }), {
    engine,
    context,
    dockerfile: inline ? '-' : named && cx.path(context, named),
    target: text(build.get('target')),
    args: { ...variablesIn(cx, service, build.get('args')), ...args },
  });
}

export function startService(outer: Context, engine: string, service: Service): void {
  const { name, config } = service;
  const at = (value: Config): Context => stepAt(outer, value, service);
  const text = (value: Config): string => interpolated(at(value), service, value);
  const image = text(config.get('image')) || name;
  useEngine(at(config), engine, 'run', image);
  buildService(outer, engine, service);
  for (const volume of config.get('volumes').items)
    share(at(volume), engine, image, mountIn(at(volume), service, volume));
  for (const port of config.get('ports').items) {
    const address = text(port.get('host_ip'));
    publishPort(at(port), typeof port.value === 'object' ? `${address}:${text(port.get('published'))}:0` : text(port));
  }
  for (const file of config.get('env_file').items) at(file).load(text(file.string ? file : file.get('path')));
  for (const [key, value] of config.entries) {
    const isGranted = SHARES_HOST.includes(key)
      ? value.value === 'host'
      : /^(privileged|cap_add|devices)$/.test(key) && value.value !== false;
    const isUnconfined = key === 'security_opt' && /unconfined|disable/.test(value.strings.join());
    if (isGranted || isUnconfined) grantPrivilege(at(value), engine, image, key);
  }
}

/** What a command finds in a service's container, and the directory whose files stand for those that it starts among. */
export function containerOf(
  outer: Context,
  engine: string,
  name: string,
  all: readonly Service[],
): [Context, Container] {
  const parts = all.filter((service) => service.name === name);
  const mounts = parts.flatMap((part) =>
    part.config.get('volumes').items.map((volume) => mountIn(outer.in(part.directory), part, volume)),
  );
  const contexts = parts.flatMap(({ config, directory }) => {
    const build = config.get('build');
    return build.exists ? outer.path(directory, build.string ?? build.get('context').string ?? '.') : [];
  });
  const workdir = parts.map(({ config }) => config.get('working_dir').string).findLast(Boolean);
  const isMounted = mounts.some(({ source, target }) => source && workdir?.startsWith(target));
  const cx = outer.in(contexts.at(-1) ?? parts[0]?.directory ?? '.');
  return [cx, { engine, name, mounts, workdir: isMounted ? workdir : undefined }];
}

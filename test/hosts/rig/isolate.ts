import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

export function findProgram(name) {
  const directories = [...(process.env.PATH ?? '').split(':'), '/usr/sbin', '/sbin'];
  return directories.map((directory) => join(directory, name)).find((path) => existsSync(path));
}

/**
 * A command line that runs `argv` with only `env`, and with no network but loopback. The caller appears as an
 * ordinary user who owns the caller's files, so a root-only checkout stays readable and file modes still bind.
 * `prepare` is shell text that runs first, with the right to mount.
 */
export function isolated(argv, env, prepare = 'true') {
  const unshare = findProgram('unshare');
  const namespaces = [unshare, '--map-root-user', '--net', '--mount'];
  const start = ['/bin/sh', '-c', `${findProgram('ip')} link set lo up && ${prepare} && exec "$@"`, 'sh'];
  const ordinaryUser = [unshare, '--map-user=1000', '--map-group=1000'];
  const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
  return [...namespaces, ...start, ...ordinaryUser, '/usr/bin/env', '-i', ...variables, ...argv];
}

function lackedForIsolation() {
  const program = ['unshare', 'ip'].find((name) => !findProgram(name));
  if (program) return `\`${program}\``;
  const [command, ...args] = isolated(['/bin/sh', '-c', ':'], {});
  return spawnSync(command, args).status === 0 ? undefined : 'user namespaces for `unshare`';
}

/** A `beforeEach` hook that skips each test, naming what is missing, unless isolation and these programs are there. */
export function requires(programs = {}) {
  const [name] = Object.entries(programs).find(([, path]) => !path || !existsSync(path)) ?? [];
  const lacked = name ? `\`${name}\`` : lackedForIsolation();
  return ({ skip }) => skip(lacked !== undefined, `needs ${lacked}`);
}

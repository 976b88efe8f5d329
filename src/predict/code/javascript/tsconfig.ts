import { dirname } from 'node:path';
import { type Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';

/** The file that `-p` or a reference names, which may be given as its directory. */
export const tsconfigAt = (cx: Context, path: string): string =>
  cx.kind(path) === 'directory' ? cx.path(path, 'tsconfig.json') : cx.path(path);

function resolveBase(cx: Context, name: string): string | undefined {
  const candidates = [name, `${name}.json`, `${name}/tsconfig.json`];
  if (/^[./]/.test(name)) return candidates.map((path) => cx.path(path)).find((path) => cx.isFile(path));
  const found = cx.findUp(...candidates.map((path) => `node_modules/${path}`));
  return found && tsconfigAt(cx, found);
}

/** A tsconfig and all that it extends, in order of precedence. */
export function readTsconfigs(cx: Context, path: string, seen = new Set<string>()): Config[] {
  const config = seen.has(cx.real(path)) ? undefined : readConfig(cx, path, 'json');
  if (!config) return [];
  seen.add(config.file.path);
  const here = cx.in(dirname(config.file.path));
  const bases = config.get('extends').strings.flatMap((name) => resolveBase(here, name) ?? []);
  return [config, ...bases.reverse().flatMap((base) => readTsconfigs(cx, base, seen))];
}

/** A null counts as a value, since it undoes what a base has set. */
export const inherited = (configs: readonly Config[], ...keys: readonly string[]): Config | undefined =>
  configs.map((config) => config.get(...keys)).find(({ value }) => value !== undefined);

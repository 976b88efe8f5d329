import type { Context } from '../../../context.ts';
import { readSource } from '../../../sources.ts';

/** An entry of a build directory's cache, and the context that a finding based on it goes through. */
export interface Cached {
  readonly value: string;
  readonly cx: Context;
}

const PREFIX = 'CMAKE_INSTALL_PREFIX';

/** The prefixes that this command has configured, by build directory. */
const configured = (cx: Context): Map<string, string> => cx.memo('cmake prefixes', () => new Map<string, string>());

export function cached(cx: Context, build: string, name: string): Cached | undefined {
  const file = readSource(cx, `${build}/CMakeCache.txt`);
  const lines = file?.text.split(/\r?\n/) ?? [];
  const at = lines.findIndex((line) => line.startsWith(`${name}:`));
  const text = lines[at];
  if (!file || text === undefined) return undefined;
  const step = { source: file.path, line: at + 1, text, mechanism: 'config' } as const;
  return { value: text.slice(text.indexOf('=') + 1), cx: cx.at(step) };
}

export function rememberPrefix(cx: Context, build: string, prefix: string): void {
  configured(cx).set(cx.path(build), cx.path(prefix));
}

/** What a build's install step writes. */
export function install(caller: Context, build: string, prefix = configured(caller).get(caller.path(build))): void {
  const found = prefix === undefined ? cached(caller, build, PREFIX) : undefined;
  const cx = found?.cx ?? caller;
  cx.write((cx.env('DESTDIR') ?? '') + cx.path(prefix ?? found?.value ?? '/usr/local'), { tree: true });
  caller.write(`${build}/install_manifest.txt`);
}

/** What building these targets does, as far as their names say. */
export function buildTargets(cx: Context, build: string, targets: readonly string[]): void {
  cx.write(build, { tree: true });
  cx.unknown('PROJECT_CODE', `the build commands in ${cx.short(build)}`);
  if (targets.some((target) => /^install(\/|$)/.test(target))) install(cx, build);
}

import { dirname } from 'node:path';
import { hostOf } from '../../../address.ts';
import type { Context } from '../../../context.ts';
import { readSource } from '../../../sources.ts';
import type { Arguments } from '../../arguments.ts';

export interface Module {
  readonly root: string;
  readonly path: string;
  /** The versions that it requires, by module path. Those replaced by something else are left out. */
  readonly required: ReadonlyMap<string, string>;
}

export const settingsFile = (cx: Context): string =>
  cx.env('GOENV') ??
  `${cx.env('XDG_CONFIG_HOME') ?? `${cx.places.home}/${process.platform === 'darwin' ? 'Library/Application Support' : '.config'}`}/go/env`;

/** A variable, or what `go env -w` has stored for it. */
export function goEnv(cx: Context, name: string): string | undefined {
  const stored = (): string => readSource(cx, settingsFile(cx))?.text ?? '';
  return cx.env(name) || new RegExp(`^${name}=(.+)`, 'm').exec(stored())?.[1];
}

export const goPath = (cx: Context): string => goEnv(cx, 'GOPATH')?.split(':')[0] ?? `${cx.places.home}/go`;

export const moduleCache = (cx: Context): string => goEnv(cx, 'GOMODCACHE') ?? `${goPath(cx)}/pkg/mod`;

export function findModule(cx: Context): Module | undefined {
  const found = cx.findUp('go.mod');
  const text = found && readSource(cx, found)?.text.replace(/\/\/.*/g, '');
  if (!found || text === undefined) return undefined;
  const entries = text.matchAll(/^[ \t]*(?:require[ \t]+)?([\w.~/-]+)[ \t]+(v\d\S*)[ \t\r]*$/gm);
  const required = new Map(Array.from(entries, ([, name = '', version = '']) => [name, version]));
  for (const [, name = ''] of text.matchAll(/^[ \t]*(?:replace[ \t]+)?(\S+)[ \t]+(?:v\S+[ \t]+)?=>/gm))
    required.delete(name);
  return { root: dirname(found), path: /^module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? '', required };
}

/** The cache marks a capital letter with `!`, for file systems that ignore case. */
export function isCached(cx: Context, name: string, version: string): boolean {
  const escaped = `${name}@${version}`.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`);
  return cx.kind(`${moduleCache(cx)}/${escaped}`) !== undefined;
}

/** The required modules that are neither vendored nor in the cache. */
export function missingModules(args: Arguments, cx: Context, { root, required }: Module): string[] {
  if (args.value('-mod') !== 'mod' && cx.isFile(`${root}/vendor/modules.txt`)) return [];
  return [...required].filter(([name, version]) => !isCached(cx, name, version)).map(([name]) => name);
}

function isPrivate(cx: Context, name: string): boolean {
  const patterns = (goEnv(cx, 'GONOPROXY') ?? goEnv(cx, 'GOPRIVATE'))?.split(',') ?? [];
  return patterns.some((pattern) => `${name}/`.includes(`${pattern.replace(/^\*|\/\*$/g, '')}/`));
}

/** Connects to wherever these modules come from. Returns false when downloads are turned off. */
export function download(cx: Context, names: readonly string[]): boolean {
  const setting = goEnv(cx, 'GOPROXY');
  const [proxy = ''] = (setting ?? 'https://proxy.golang.org').split(/[,|]/);
  if (proxy === 'off') return false;
  const isUsers = (name: string): boolean => cx.env(name) === cx.analysis.snapshot.variable(name);
  for (const name of names) {
    const isOwn = isPrivate(cx, name);
    const address = isOwn || proxy === 'direct' ? name : proxy;
    const isDefault = isUsers(isOwn ? 'GOPRIVATE' : 'GOPROXY') || hostOf(address) === 'proxy.golang.org';
    cx.connect(address, { traits: isDefault ? ['default-registry'] : [] });
  }
  return names.length > 0;
}

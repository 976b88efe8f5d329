import { dirname } from 'node:path';
import { Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';

/** A file of Python's tools, which is TOML or in the dialect of `configparser`. An absent one reads as empty. */
export function settingsIn(cx: Context, path: string): Config {
  const format = /\.(toml|lock)$|Pipfile$/.test(path) ? 'toml' : 'configparser';
  // Naming /dev/null is the usual way to turn a configuration off.
  const config = path === '/dev/null' ? undefined : readConfig(cx, path, format);
  return config ?? new Config({ path: cx.path(path), text: '' }, undefined);
}

export const pyproject = (cx: Context): Config => settingsIn(cx, 'pyproject.toml');

/** The nearest directory that has one of these files, else the working directory. */
export function projectRoot(cx: Context, ...markers: readonly string[]): Context {
  const found = cx.findUp(...markers);
  return found === undefined ? cx : cx.in(dirname(found));
}

/** The first of these places that holds a value. */
export const firstOf = (first: Config, ...others: readonly Config[]): Config =>
  [first, ...others].find(({ exists }) => exists) ?? first;

/** A list, or text with an item on each line or after each comma. */
export const listOf = (config: Config): string[] =>
  config.strings.flatMap((text) => text.split(/[,\n]/)).flatMap((item) => item.trim() || []);

/** A cache that a tool keeps beside the project's files. */
export const writeCache = (cx: Context, path: string): void => cx.write(path, { tree: true, traits: ['routine'] });

/** A table of variables. Values that are not text are left out. */
export const variablesIn = (table: Config): Record<string, string> =>
  Object.fromEntries(table.entries.flatMap(([name, { string }]) => (string === undefined ? [] : [[name, string]])));

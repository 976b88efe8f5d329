import { dirname } from 'node:path';
import { type Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies'];

/** A directory with a package.json. */
export interface Package {
  readonly directory: string;
  readonly name: string;
  readonly manifest: Config;
}

export function packageAt(cx: Context, directory: string): Package | undefined {
  const manifest = readConfig(cx, cx.path(directory, 'package.json'));
  return manifest && { directory: cx.path(directory), name: manifest.get('name').string ?? '', manifest };
}

/** The directory of the nearest package.json, or else the working directory. */
export function packageDirectory(cx: Context): string {
  const path = cx.findUp('package.json');
  return path ? dirname(path) : cx.cwd;
}

/** Each dependency's name, and the range or address that is asked for. */
export const dependenciesOf = (manifest: Config): [string, Config][] =>
  DEPENDENCY_FIELDS.flatMap((field) => manifest.get(field).entries);

/** The file that a package provides as `command`, or as its only command. */
export function binOf({ directory, name, manifest }: Package, command?: string): [string, string] | undefined {
  const own = name.replace(/^@.*\//, '');
  const field = manifest.get('bin');
  const bins = field.string ? [[own, field] as const] : field.entries;
  const found = bins.find(([bin]) => bin === (command ?? own)) ?? (command ? undefined : bins[0]);
  return found && [found[0], `${directory}/${found[1].string}`];
}

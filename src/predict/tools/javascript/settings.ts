import { basename, extname } from 'node:path';
import { isWithin } from '../../../effects/places.ts';
import { ancestors } from '../../../snapshot/places.ts';
import { readJavaScriptConfig, runJavaScript } from '../../code/javascript/index.ts';
import { Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { readSource } from '../../sources.ts';
import { namesIn } from '../arguments.ts';

const CODE_EXTENSIONS = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'];
const EXTENSIONS = [...CODE_EXTENSIONS, 'json', 'jsonc', 'yaml', 'yml', 'toml'];

/** Where a tool keeps its configuration. */
export interface Location {
  /** File names, first choice first. A final `.*` stands for each extension of code or data. */
  readonly files?: string;
  /** Its key in package.json, which comes after the files. */
  readonly key?: string;
  /** The tool also looks in the directories above. */
  readonly climbs?: boolean;
}

export const noSettings = (): Config => new Config({ path: '', text: '' }, undefined);

/** A file of settings, as data. One that is code is also followed as code, since the tool runs it. */
export function readSettings(cx: Context, path: string, key?: string): Config | undefined {
  if (CODE_EXTENSIONS.includes(extname(path).slice(1))) {
    runJavaScript(cx, [path], { callsExports: true });
    return readJavaScriptConfig(cx, path);
  }
  if (key && basename(path) === 'package.json') return readConfig(cx, path)?.get(key);
  // An rc file without an extension holds JSON, with comments, or YAML.
  const isYaml = extname(path) === '' && !/^\s*[{/]/.test(readSource(cx, path)?.text ?? '');
  return readConfig(cx, path, isYaml ? 'yaml' : undefined);
}

function findIn(cx: Context, { files, key }: Location): string | undefined {
  const names = namesIn(files);
  // One glob binds the absence of every name, where a lookup for each would put dozens of entries in the record.
  const present = names.length > 0 ? cx.glob(names.length > 1 ? `{${names.join(',')}}` : names.join('')) : [];
  const found = names
    .flatMap((name) => (name.endsWith('.*') ? EXTENSIONS.map((extension) => name.slice(0, -1) + extension) : name))
    .find((name) => present.includes(name) && cx.isFile(name));
  if (found) return cx.path(found);
  return key && readConfig(cx, 'package.json')?.get(key).exists ? cx.path('package.json') : undefined;
}

/** The path of a tool's configuration. The search does not climb out of the workspace. */
export function findSettings(cx: Context, location: Location): string | undefined {
  const above = location.climbs ? ancestors(cx.cwd).filter((at) => isWithin(at, cx.places.workspace)) : [];
  for (const directory of new Set([cx.cwd, ...above])) {
    const found = findIn(cx.in(directory), location);
    if (found) return found;
  }
  return undefined;
}

/** The values under dotted keys such as `output.dir`. Lists are looked through, and `*` is any key. */
export function valuesAt(config: Config, keys: string): Config[] {
  const children = (parent: Config, key: string): Config[] =>
    key === '*' ? parent.entries.map(([, child]) => child) : [parent.get(key)];
  return namesIn(keys).flatMap((dotted) =>
    dotted
      .split('.')
      .reduce((found, key) => found.flatMap((parent) => children(parent, key).flatMap(flatten)), flatten(config)),
  );
}

/** Plugins are listed as `[name, options]` inside a list, which is as deep as lists go. */
const flatten = (config: Config): Config[] => config.items.flatMap((item) => item.items);

import { ancestors } from '../../../snapshot/places.ts';
import { Config } from '../../config.ts';
import type { Context } from '../../context.ts';
import { readSource } from '../../sources.ts';
import type { Arguments } from '../arguments.ts';
import { unquoted } from './lockfiles/lockfile.ts';
import { camelCase, fromConfig, fromFile, fromNpmrc, fromVariables, type SettingSource } from './settings.ts';

/** Yarn reads a settings file in each directory from the project up, and then the user's. */
const directoriesFrom = (cx: Context, root: string): string[] => [...new Set([...ancestors(root), cx.places.home])];

/** A .yarnrc has a key and a value on each line. A key such as `--install.ignore-scripts` adds a flag. */
function readYarnrc(cx: Context, path: string): Config | undefined {
  const file = readSource(cx, path);
  if (!file) return undefined;
  const pairs = [...file.text.matchAll(/^("[^"\n]+"|[^\s#"]+?):? +(.+)/gm)].map(([, key = '', value = '']) => [
    unquoted(key).replace(/^--((install|add|\*)\.)?/, ''),
    unquoted(value),
  ]);
  return new Config(file, Object.fromEntries(pairs));
}

export const classicSettings = (cx: Context, args: Arguments, root: string): SettingSource[] => [
  fromVariables(cx, 'yarn_'),
  fromVariables(cx, 'npm_config_'),
  // A registry in .npmrc wins over one in .yarnrc.
  ...fromNpmrc(cx, args, root).slice(0, 1),
  ...directoriesFrom(cx, root).map((directory) => fromConfig(cx, readYarnrc(cx, `${directory}/.yarnrc`))),
  ...fromNpmrc(cx, args, root).slice(1),
];

function berryKeys(name: string): string[] {
  if (name === 'ignore-scripts') return [];
  const scope = /^@(.*):registry$/.exec(name)?.[1];
  if (scope) return ['npmScopes', scope, 'npmRegistryServer'];
  return [name === 'registry' ? 'npmRegistryServer' : camelCase(name)];
}

export function berrySettings(cx: Context, _args: Arguments, root: string): SettingSource[] {
  const variables = fromVariables(cx, 'yarn_');
  return [
    (name) => variables(name === 'registry' ? 'npm-registry-server' : name),
    ...directoriesFrom(cx, root).map((directory) => fromFile(cx, `${directory}/.yarnrc.yml`, 'yaml', berryKeys)),
  ];
}

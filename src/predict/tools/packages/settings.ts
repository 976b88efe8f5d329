import { type Config, type Format, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { OPAQUE } from '../../holes.ts';
import type { Arguments } from '../arguments.ts';

export interface Setting {
  readonly values: readonly string[];
  /** Whether it is the user's standing choice, and not something that the project or the command introduces. */
  readonly isUsers: boolean;
  /** Its place in a file. The value is left out, so that a credential in it cannot reach a step's text. */
  readonly place?: Config;
}

/** One place where settings come from. They go by their names in npm, such as `ignore-scripts`. */
export type SettingSource = (name: string) => Setting | undefined;

export const camelCase = (name: string): string => name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());

export function fromFlags({ options, words }: Arguments): SettingSource {
  return (name) => {
    const values = options.flatMap((option) => {
      if (option.name === `--no-${name}`) return 'false';
      if (option.name !== `--${name}` && option.name !== `--config.${name}`) return [];
      return option.value ?? String(words[words.indexOf(option.name) + 1] !== 'false');
    });
    return values.length > 0 ? { values, isUsers: false } : undefined;
  };
}

export function fromVariables(cx: Context, prefix: string): SettingSource {
  return (name) => {
    const variable = prefix + name.replaceAll('-', '_');
    for (const spelling of [variable, variable.toUpperCase()]) {
      const value = cx.env(spelling);
      if (value) return { values: [value], isUsers: value === cx.analysis.snapshot.variable(spelling) };
    }
    return undefined;
  };
}

/** `keysOf` gives the keys that lead to a setting in this file. */
export function fromConfig(
  cx: Context,
  config: Config | undefined,
  keysOf = (name: string): string[] => [name],
): SettingSource {
  if (!config) return () => undefined;
  const { path } = config.file;
  const isInHome = ['', '/.config/pnpm'].some((below) => cx.path(path, '..') === cx.places.home + below);
  const isUsers = isInHome && !cx.analysis.files.isWritten(path);
  const expand = (text: string): string => text.replace(/\$\{(\w+)[^}]*\}/g, (_, name) => cx.env(name) ?? OPAQUE);
  return (name) => {
    const keys = keysOf(name);
    const found = config.get(...keys);
    if (!found.exists || keys.length === 0) return undefined;
    const values = found.items.map(({ scalar }) => expand(scalar));
    return { values, isUsers, place: found.withoutValue };
  };
}

export const fromFile = (
  cx: Context,
  path: string,
  format: Format,
  keysOf?: (name: string) => string[],
): SettingSource => fromConfig(cx, readConfig(cx, path, format), keysOf);

/** The project's .npmrc, then the user's. Every manager but Yarn Berry reads them. */
export function fromNpmrc(cx: Context, args: Arguments, root: string): SettingSource[] {
  const user = args.value('--userconfig') ?? fromVariables(cx, 'npm_config_')('userconfig')?.values[0];
  return [`${root}/.npmrc`, user ?? `${cx.places.home}/.npmrc`].map((path) => fromFile(cx, path, 'ini'));
}

/** A manager's settings. The first source that has one wins. */
export class Settings {
  readonly #sources: readonly SettingSource[];

  constructor(sources: readonly SettingSource[]) {
    this.#sources = sources;
  }

  /** Every source's say, strongest first. */
  all(name: string): Setting[] {
    return this.#sources.flatMap((source) => source(name) ?? []);
  }

  get(name: string): Setting | undefined {
    return this.all(name)[0];
  }

  value(name: string): string | undefined {
    return this.get(name)?.values.at(-1);
  }

  isOn(name: string, byDefault = false): boolean {
    const value = this.value(name);
    return value === undefined ? byDefault : value === 'true' || value === '1';
  }
}

/** The context for what follows from a setting. */
export const through = (cx: Context, setting: Setting | undefined): Context => setting?.place?.step(cx, 'config') ?? cx;

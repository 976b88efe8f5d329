import type { Mechanism } from '../../../effects/effect.ts';
import type { Context } from '../../context.ts';

export interface Setting {
  readonly key: string;
  readonly value: string;
  /** `user` is the system's files too, and `command` is whatever this command sets, by any means. */
  readonly scope: 'user' | 'repository' | 'command';
  readonly place?: { readonly source: string; readonly line: number };
}

export const isOff = (value: string): boolean => /^(false|no|off|0|)$/i.test(value);
export const isBoolean = (value: string): boolean => isOff(value) || /^(true|yes|on|1)$/i.test(value);

/** The context at a setting's line. One that is in no file adds no step. */
export function stepTo(cx: Context, { key, value, place }: Setting, mechanism: Mechanism): Context {
  return place ? cx.at({ ...place, text: value, mechanism, label: key }, value) : cx;
}

/** Git's configuration, in the order in which git reads it. */
export class Settings {
  readonly #list: readonly Setting[];

  constructor(list: readonly Setting[]) {
    this.#list = list;
  }

  /** As they were before this command. */
  get standing(): Settings {
    return new Settings(this.#list.filter(({ scope }) => scope !== 'command'));
  }

  all(key: string): Setting[] {
    return this.#list.filter((setting) => setting.key === key);
  }

  matching(part: string): Setting[] {
    return this.#list.filter(({ key }) => key.includes(part));
  }

  get(key: string): Setting | undefined {
    return this.all(key).at(-1);
  }

  isOn(key: string): boolean {
    return !isOff(this.get(key)?.value ?? '');
  }

  /** Each `section.SUBSECTION.name`, with its subsection. */
  each(section: string, name: string): [string, Setting][] {
    return this.#list
      .filter(({ key }) => key.startsWith(`${section}.`) && key.endsWith(`.${name}`))
      .map((setting) => [setting.key.slice(section.length + 1, -name.length - 1), setting]);
  }
}

import { parseEnv } from 'node:util';
import { isSecretName } from '../effects/secrets.ts';

const HARMLESS = /^(\d{0,5}|true|false|localhost|127\.0\.0\.1|0\.0\.0\.0|development|test|staging|production)$/i;

export interface Setting {
  readonly name: string;
  readonly value: string;
  /** The part of the value that only says where a command goes: a URL's scheme and host, a port, a mode. */
  readonly shown: string;
}

function shownPart(name: string, value: string): string {
  if (isSecretName(name)) return '';
  if (HARMLESS.test(value)) return value;
  const [, scheme, host] = /^([a-z][\w+.-]*:\/\/)(?:.*@)?([\w.:[\]-]*)(?:[/?]|$)/is.exec(value) ?? [];
  return scheme ? `${scheme}${host}` : '';
}

/** The settings in a `.env` file. */
export function settingsIn(text: string): Setting[] {
  return Object.entries(parseEnv(text.replaceAll('\r\n', '\n')) as Record<string, string>)
    .filter(([name]) => /^\w+$/.test(name))
    .map(([name, value]) => ({ name, value, shown: shownPart(name, value) }));
}

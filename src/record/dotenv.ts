import { parseEnv } from 'node:util';
import { isSecretName } from '../effects/secrets.ts';
import { bearsSecret } from './redact.ts';

const HARMLESS = /^(\d{0,5}|true|false|localhost|127\.0\.0\.1|0\.0\.0\.0|development|test|staging|production)$/i;

export interface Setting {
  readonly name: string;
  readonly value: string;
  /** The part of the value that only says where a command goes: a URL's scheme and host, a port, a mode. */
  readonly shown: string;
  /** Whether it is likely to be a credential, or to hold one. */
  readonly isSecret: boolean;
}

const looksRandom = (value: string): boolean =>
  (value.match(/[A-Za-z\d+=]{16,}|[\da-f-]{36}/g) ?? []).some((run) => /\d\D+\d|([a-z][A-Z].*){4}/.test(run));

/** A value that refers to another variable may take a secret from it. */
function isLikelySecret(name: string, value: string): boolean {
  const hasSecretName = isSecretName(name) || /(^|_)(SALT|PEPPER|PIN|SEED|MNEMONIC|KEY|PW)$/i.test(name);
  return hasSecretName || /\$[\w{]|:\/\/[^/]*@/.test(value) || looksRandom(value) || bearsSecret(value);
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
    .map(([name, value]) => ({ name, value, shown: shownPart(name, value), isSecret: isLikelySecret(name, value) }));
}

import { parseEnv } from 'node:util';
import { isSecretName } from '../effects/secrets.ts';
import type { Context } from './context.ts';
import { SECRET } from './holes.ts';
import { readSource } from './sources.ts';

const HARMLESS = /^(\d{0,5}|true|false|localhost|127\.0\.0\.1|0\.0\.0\.0|development|test|staging|production)$/i;

/** Keeps only what says where a command goes: a URL's scheme and host, a port, a mode. */
function masked(name: string, value: string): string {
  if (isSecretName(name)) return SECRET;
  if (HARMLESS.test(value)) return value;
  const [, scheme, host] = /^([a-z][\w+.-]*:\/\/)(?:.*@)?([\w.:[\]-]*)(?:[/?]|$)/is.exec(value) ?? [];
  return scheme ? `${scheme}${host}/${SECRET}` : SECRET;
}

/** The variables in a `.env` file, with holes for their values. Loading one is recorded, and is not an exposure. */
export function readDotenv(cx: Context, path: string): Record<string, string> {
  const file = readSource(cx, path);
  if (!file) return {};
  cx.analysis.report.add(
    { class: 'file', op: 'read', match: 'exact', target: file.path, ...cx.origin(path) },
    { flows: true },
  );
  const variables = Object.entries(parseEnv(file.text.replaceAll('\r\n', '\n')) as Record<string, string>);
  for (const [name, value] of variables) if (masked(name, value) === SECRET) cx.analysis.report.secrets.add(value);
  return Object.fromEntries(
    variables.filter(([name]) => /^\w+$/.test(name)).map(([name, value]) => [name, masked(name, value)]),
  );
}

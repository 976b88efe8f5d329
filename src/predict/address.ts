import { fill } from './holes.ts';

/** Stands in for a hole while the URL parser works. As a number it also fits where a port goes. */
const PLACEHOLDER = '64999';
const NAME_PLACEHOLDER = 'x0unknown0x';

/**
 * `host` or `host:port` from a URL, a `user@host:path` or a bare host. `*` when it cannot be computed, and undefined
 * for a `file:` URL.
 */
export function hostOf(address: string): string | undefined {
  if (/^file:/i.test(address)) return undefined;
  const withoutScheme = address.trim().replace(/^([^/]*:)?\/\//, '');
  const authority = fill(withoutScheme.split(/[/?#\\]/, 1)[0] as string, '\0')
    .replace(/^.*@/s, '')
    .replace(/:\0$/, `:${PLACEHOLDER}`)
    .replace(/^([^:[\]]+):(?!\d+$).*/s, '$1')
    // A hole right after a whole host is its path.
    .replace(/^(localhost|[\w.-]+\.\w+|.*:\d+)\0$/, '$1')
    .replaceAll('\0', NAME_PLACEHOLDER);
  const bracketed = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(authority) ? `[${authority}]` : authority;
  if (!URL.canParse(`http://${bracketed}`)) return '*';
  const { hostname } = new URL(`http://${bracketed}`);
  const port = /:(\d+)$/.exec(bracketed)?.[1];
  const host = hostname.replaceAll(NAME_PLACEHOLDER, '*');
  if (!/[^*.]/.test(host)) return '*';
  return port && port !== PLACEHOLDER ? `${host}:${port}` : host;
}

import { isKnown, knownPrefix, knownSuffix } from '../holes.ts';
import type { Status } from './paths.ts';

/** Part of a word after expansion. Only unquoted parts split into fields or match as patterns. */
export interface Piece {
  readonly text: string;
  readonly role: 'quoted' | 'pattern' | 'splits';
  /** It starts a new field, as each item of `"$@"` does. */
  readonly breaks?: boolean;
  /** It is the empty one of several values, which most likely belongs to a path that is not taken. */
  readonly doubtful?: boolean;
}

const CLASSES: Readonly<Record<string, string>> = {
  alpha: 'a-zA-Z',
  digit: '0-9',
  alnum: 'a-zA-Z0-9',
  upper: 'A-Z',
  lower: 'a-z',
  space: '\\s',
  blank: ' \\t',
  xdigit: '0-9a-fA-F',
};

/** Spells out each class such as `[:digit:]`, for use between a regular expression's brackets. */
export const withClasses = (members: string): string =>
  members.replace(/\[:(\w+):\]/g, (_, name: string) => CLASSES[name] ?? '\\S');

/** A shell pattern, with quoted parts escaped. */
export const patternOf = (pieces: readonly Piece[]): string =>
  pieces.map(({ text, role }) => (role === 'quoted' ? text.replace(/[\\*?[\](){}!@+|]/g, '\\$&') : text)).join('');

function tokenToRegExp(token: string): string {
  if (token.startsWith('*')) return '.*';
  if (token === '?') return '.';
  if (token.length <= 2) return token.slice(-1).replace(/[^\w\s]/, '\\$&');
  const members = withClasses(token.slice(1, -1).replace(/^!/, '^'));
  return `[${members.replace(/^(\^?)\]/, '$1\\]')}]`;
}

/** Undefined for a pattern with holes or extended groups, or so many stars that matching could be slow. */
export function regExpSource(pattern: string): string | undefined {
  if (!isKnown(pattern) || /(?<!\\)[?*+@!]\(/.test(pattern) || pattern.split(/\*+/).length > 4) return undefined;
  const source = pattern.replace(/\\.|\*+|\[[!^]?\]?(?:\[:\w+:\]|[^\]])+\]|./gs, tokenToRegExp);
  try {
    return new RegExp(source, 's') && source;
  } catch {
    return undefined;
  }
}

/** Whether text matches a shell pattern. With holes in the text, only its known ends can tell. */
export function matches(text: string, pattern: string): Status {
  if (pattern === '*') return true;
  if (/^[\w./=:-]*$/.test(pattern) && isKnown(text)) return text === pattern;
  const source = regExpSource(pattern);
  if (source === undefined || text.length > 4096) return undefined;
  if (isKnown(text)) return new RegExp(`^(?:${source})$`, 's').test(text);
  const [head = '', tail = ''] = [/^[\w/.=-]*/.exec(pattern)?.[0], /[\w/.=-]*$/.exec(pattern)?.[0]];
  const [prefix, suffix] = [knownPrefix(text), knownSuffix(text)];
  if (pattern === `${head}*` && prefix.startsWith(head)) return true;
  const fits = (prefix.startsWith(head) || head.startsWith(prefix)) && (suffix.endsWith(tail) || tail.endsWith(suffix));
  return fits && (pattern !== '' || prefix + suffix === '') ? undefined : false;
}

/** The source of a regular expression that matches one of these characters, such as the separators in `IFS`. */
export const anyOf = (characters: string): string => `[${characters.replace(/[\\\]^-]/g, '\\$&')}]`;

import { isKnown } from '../../holes.ts';

const FORGES = new Map([
  ['github', 'github.com'],
  ['gist', 'gist.github.com'],
  ['gitlab', 'gitlab.com'],
  ['bitbucket', 'bitbucket.org'],
]);

/** Where a dependency comes from. `name` is the package's name in the registry, or else what people would call it. */
export type Spec = { readonly name: string } & (
  | { readonly kind: 'registry'; readonly range: string }
  | { readonly kind: 'git' | 'tarball'; readonly address: string }
  | { readonly kind: 'directory' | 'archive'; readonly path: string }
  | { readonly kind: 'workspace' }
);

/** A full address for a short one, such as `github:owner/repo`. */
export const addressOf = (text: string): string => FORGES.get(text.split(':', 1)[0] as string) ?? text;

/** Splits `name@rest`. The name is empty for a bare address or path. */
export function splitName(word: string): [name: string, rest: string] {
  const [, name, rest = ''] = /^((?:@[^/@]+\/)?[^./~@:][^/@:]*)(?:@(.*))?$/s.exec(word) ?? [];
  const isAddress = name === undefined || /\.(tgz|tar\.gz)$/.test(name) || /^git@[^:]+:/.test(word);
  return isAddress ? ['', word] : [name, rest];
}

/** Reads a dependency as package.json has it. */
export function specOf(alias: string, text: string): Spec {
  const name = alias || text.replace(/\/\/[^/]*@/, '//');
  if (/^npm:@?[^@]+@|^npm:[@a-z]/.test(text)) return parseSpec(text.slice('npm:'.length));
  if (text.startsWith('workspace:')) return { name, kind: 'workspace' };
  if (/^(file:|link:|portal:|\.{0,2}\/|\.\.?$|~\/)|^[^:]+\.(tgz|tar\.gz)$/.test(text)) {
    const path = text.replace(/^\w+:(\/\/)?/, '');
    return { name, kind: /\.(tgz|tar|gz)$/.test(path) ? 'archive' : 'directory', path };
  }
  if (/^[\w-][\w.-]*\/[\w.-]+(#|$)/.test(text)) return { name, kind: 'git', address: 'github.com' };
  if (/^(git[+:@]|(ssh|github|gist|gitlab|bitbucket):)|\.git(#|$)/.test(text))
    return { name, kind: 'git', address: addressOf(text) };
  if (/^https?:/.test(text)) return { name, kind: 'tarball', address: text };
  return { name, kind: 'registry', range: isKnown(text) ? text.replace(/^npm:/, '') : '*' };
}

/** Reads a dependency as a command line has it. */
export const parseSpec = (word: string): Spec => specOf(...splitName(word));

function numbersOf(version: string): number[] {
  return (/^\d+(\.\d+){0,2}/.exec(version)?.[0].split('.') ?? []).map(Number);
}

function meets(version: string, condition: string): boolean {
  const [, operator = '', bound = ''] = /^([\^~]|[<>]=?|)[=v]*(.*)$/.exec(condition) ?? [];
  const [have, want] = [numbersOf(version), numbersOf(bound)];
  if (want.length === 0) return /^[*x]?$/i.test(bound);
  if (version.includes('-')) return version === bound;
  const order = want.map((part, index) => (have[index] ?? 0) - part).find(Boolean) ?? 0;
  if (/^[<>]/.test(operator)) return order === 0 ? operator.endsWith('=') : order > 0 === operator.startsWith('>');
  const leading = want.findIndex(Boolean) + 1 || want.length;
  const fixed = { '^': leading, '~': 2 }[operator] ?? want.length;
  return order >= 0 && want.slice(0, fixed).every((part, index) => have[index] === part);
}

/** Whether a version is surely within a range. A tag such as `latest` never is. */
export function satisfies(version: string | undefined, range: string): boolean {
  if (version === undefined) return false;
  const alternatives = range.replace(/([<>=])\s+/g, '$1').split('||');
  return alternatives.some((conditions) => conditions.split(' ').every((condition) => meets(version, condition)));
}

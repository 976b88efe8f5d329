import { basename, dirname, extname } from 'node:path';
import { shellQuoted } from '../../../../quoting.ts';
import { is, lexicon, split, type Token, tokenize } from '../../../code/skim/tokens.ts';
import type { Context } from '../../../context.ts';
import { anyOf, derived, isKnown, OPAQUE, PLAIN } from '../../../holes.ts';

const MAX_VALUE = 65_536;
const STRINGS =
  /```[\s\S]*?(?:```|$)|"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|`[^`]*`?|'[^']*'?|"(?:[^"\\]|\\[\s\S])*"?/;

export const tokensOf = (text: string): Token[] =>
  tokenize(text, lexicon(STRINGS, { comments: /#.*/, words: /[A-Za-z_][\w-]*/, rawQuotes: "'`" }));

export interface Scope {
  readonly cx: Context;
  /** The root justfile. */
  readonly path: string;
  readonly invokedIn: string;
  variable(name: string): string;
  /** What a command prints, without its last newline. */
  output(command: string, args?: readonly string[]): string;
}

type BuiltIn = (args: readonly string[], scope: Scope) => string;

export const systemName = (): string => (process.platform === 'darwin' ? 'macos' : process.platform);
const variable: BuiltIn = ([name = '', fallback = ''], { cx }) => cx.env(name) ?? fallback;

const FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  env: variable,
  env_var: variable,
  env_var_or_default: variable,
  os: systemName,
  os_family: () => 'unix',
  arch: () => PLAIN,
  num_cpus: () => PLAIN,
  just_executable: () => 'just',
  justfile: (_, { path }) => path,
  justfile_directory: (_, { path }) => dirname(path),
  source_directory: (_, { cx }) => cx.cwd,
  invocation_directory: (_, { invokedIn }) => invokedIn,
  home_directory: (_, { cx }) => cx.places.home,
  cache_directory: (_, { cx }) => `${cx.places.home}/.cache`,
  config_directory: (_, { cx }) => `${cx.places.home}/.config`,
  data_directory: (_, { cx }) => `${cx.places.home}/.local/share`,
  executable_directory: (_, { cx }) => `${cx.places.home}/.local/bin`,
  absolute_path: ([path = ''], { cx }) => cx.path(path),
  path_exists: ([path = ''], { cx }) => (isKnown(path) ? String(cx.kind(path) !== undefined) : PLAIN),
  parent_directory: ([path = '']) => dirname(path),
  file_name: ([path = '']) => basename(path),
  file_stem: ([path = '']) => basename(path, extname(path)),
  join: (parts) => parts.reduce((path, part) => (part.startsWith('/') ? part : `${path}/${part}`), '.'),
  quote: ([text = '']) => shellQuoted(text),
  trim: ([text = '']) => text.trim(),
  lowercase: ([text = '']) => text.toLowerCase(),
  uppercase: ([text = '']) => text.toUpperCase(),
  require: ([name = '']) => name,
  which: ([name = '']) => name,
  read: ([path = ''], { cx }) => cx.text(path),
  shell: ([command = '', ...args], { output }) => output(command, [command, ...args]),
};

function operand([first, second]: readonly Token[], scope: Scope): string {
  if (!first) return '';
  if (first.kind === 'group') return evaluate(first.inner, scope);
  if (first.kind === 'string') return first.quote?.startsWith('`') ? scope.output(first.text) : first.text;
  if (!second) return scope.variable(first.text);
  if (second.kind === 'string') {
    // x'...' expands variables and a tilde, and f'...' has interpolations.
    if (first.text === 'f') return interpolate(second.text, scope);
    const lookUp = (_: string, name: string): string => scope.cx.env(name) ?? OPAQUE;
    return second.text.replace(/^~/, scope.cx.places.home).replace(/\$\{?(\w+)(?::-[^}]{0,200})?\}?/g, lookUp);
  }
  const args = split(second.inner).map((part) => evaluate(part, scope));
  const name = first.text.replace(/_native$/, '').replace(/_dir$/, '_directory');
  return Object.hasOwn(FUNCTIONS, name) ? (FUNCTIONS[name] as BuiltIn)(args, scope) : derived(...args);
}

/** Undefined when it cannot be told. */
function holds(condition: readonly Token[], scope: Scope): boolean | undefined {
  const at = condition.findIndex((token) => ['==', '!=', '='].some((mark) => is(token, mark)));
  const [left, right] = [evaluate(condition.slice(0, at), scope), evaluate(condition.slice(at + 1), scope)];
  if (at === -1 || is(condition[at], '=') || !isKnown(left + right)) return undefined;
  return (left === right) === is(condition[at], '==');
}

function conditional(tokens: readonly Token[], scope: Scope): string {
  const values: string[] = [];
  for (const branch of split(tokens, 'else')) {
    const outcome = is(branch[0], 'if') ? holds(branch.slice(1, -1), scope) : true;
    if (outcome !== false) values.push(evaluate(branch.at(-1)?.inner ?? [], scope));
    if (outcome) break;
  }
  return anyOf(values);
}

export function evaluate(tokens: readonly Token[], scope: Scope): string {
  scope.cx.analysis.budget.spend();
  if (is(tokens[0], 'if')) return conditional(tokens, scope);
  const alternatives = split(tokens, '|');
  if (alternatives.length > 1) return alternatives.reduce((value, part) => value || evaluate(part, scope), '');
  const joined = (part: readonly Token[]): string =>
    (is(part[0], '/') ? '/' : '') +
    split(part, '/')
      .map((piece) => operand(piece, scope))
      .join('/');
  const value = split(tokens, '+').map(joined).join('');
  return value.length > MAX_VALUE ? derived(value) : value;
}

export const interpolate = (text: string, scope: Scope): string =>
  text.replace(/\{\{\{\{|\{\{(.{0,2000}?)\}\}/gs, (_, inner?: string) =>
    inner === undefined ? '{{' : evaluate(tokensOf(inner), scope),
  );

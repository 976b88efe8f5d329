import type { Context as Sandbox, Script } from 'node:vm';
import { isKnown } from '../../holes.ts';
import { withClasses } from '../../shell/patterns.ts';

export type Dialect = 'basic' | 'extended' | 'fixed';

const MAX_MATCHING_MS = 250;
const TOKEN = /\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|./gs;

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

function translate(token: string, at: number, pattern: string, dialect: Dialect): string {
  if (token.startsWith('[')) return withClasses(token).replace(/^(\[\^?)\]/, '$1\\]');
  if (token === '\\<' || token === '\\>') return '\\b';
  if (dialect === 'extended') return token;
  if (/^\\[(){}|+?]$/.test(token)) return token.slice(1);
  const isLiteral =
    /^[(){}|+?]$/.test(token) ||
    (token === '*' && at === 0) ||
    (token === '^' && at > 0 && !/\\[(|]/.test(pattern.slice(at - 2, at))) ||
    (token === '$' && !/^(\\[)|]|$)/.test(pattern.slice(at + 1, at + 3)));
  return isLiteral ? `\\${token}` : token;
}

/** A POSIX regular expression as one of JavaScript's. Undefined when it has holes or cannot be translated. */
export function posixRegExp(pattern: string, dialect: Dialect, flags = ''): RegExp | undefined {
  if (!isKnown(pattern)) return undefined;
  const source =
    dialect === 'fixed'
      ? escaped(pattern)
      : pattern.replace(TOKEN, (token, at: number) => translate(token, at, pattern, dialect));
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

let timer: { script: Script; sandbox: Sandbox } | undefined;

/** Does pure work with someone else's regular expressions, which may backtrack for ever. Undefined if it is too slow. */
export function unlessSlow<T>(work: () => T): T | undefined {
  const vm = require('node:vm') as typeof import('node:vm');
  timer ??= { script: new vm.Script('work()'), sandbox: vm.createContext() };
  try {
    return timer.script.runInContext(Object.assign(timer.sandbox, { work }), { timeout: MAX_MATCHING_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}

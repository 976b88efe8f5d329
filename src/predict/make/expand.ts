import { derived, isKnown } from '../holes.ts';
import { functionNamed } from './functions/index.ts';
import type { Make } from './make.ts';
import { substitute } from './patterns.ts';
import { findOutside, joinContinuations, referenceEnd } from './syntax.ts';

/** The last argument that a function takes keeps its commas. */
function splitArguments(text: string, open: string, most: number): string[] {
  const found: string[] = [];
  let from = 0;
  while (found.length < most - 1) {
    const comma = findOutside(text, ',', from, open);
    if (comma === -1) break;
    found.push(text.slice(from, comma));
    from = comma + 1;
  }
  return [...found, text.slice(from)];
}

function valueNamed(make: Make, name: string): string {
  if (!isKnown(name)) return derived(name);
  const variable = make.lookUp(name);
  if (!variable?.recursive || !variable.text.includes('$')) return variable?.text ?? '';
  if (make.active.has(variable)) {
    make.malformed(`the variable ${name} refers to itself`);
    return '';
  }
  make.active.add(variable);
  const value = expand(make, variable.text);
  make.active.delete(variable);
  return value;
}

/** `$(NAME)` or `$(NAME:from=to)`. */
function variableReference(make: Make, text: string): string {
  const colon = text.indexOf(':');
  const equals = colon === -1 ? -1 : text.indexOf('=', colon);
  if (equals === -1) return valueNamed(make, text);
  const [from, to] = [text.slice(colon + 1, equals), text.slice(equals + 1)];
  const prefix = from.includes('%') ? '' : '%';
  return substitute(prefix + from, prefix + to, valueNamed(make, text.slice(0, colon)));
}

function bracketed(make: Make, body: string, open: string): string {
  const [head = '', name = ''] = /^([a-z-]+)\s+/.exec(body) ?? [];
  const called = functionNamed(name);
  if (!called) return variableReference(make, expand(make, body));
  const args = splitArguments(body.slice(head.length), open, called.most ?? called.least);
  if (args.length >= called.least)
    return called.apply(called.isLazy ? args : args.map((arg) => expand(make, arg)), make);
  make.malformed(`too few arguments for $(${name})`);
  return '';
}

function expandReferences(make: Make, text: string): string {
  let output = '';
  let from = 0;
  for (let start = text.indexOf('$'); start !== -1; start = text.indexOf('$', from)) {
    const end = referenceEnd(text, start);
    const next = text[start + 1] ?? '$';
    output += text.slice(from, start);
    if (end === -1) {
      make.malformed('a reference is not closed');
      return output;
    }
    if (next === '$') output += '$';
    else if (end === start + 1) output += valueNamed(make, next);
    else output += bracketed(make, joinContinuations(text.slice(start + 2, end)), next);
    from = end + 1;
  }
  return output + text.slice(from);
}

/** Replaces references and function calls with their values, and follows what that runs or writes. */
export function expand(make: Make, text: string): string {
  if (!text.includes('$')) return text;
  const output = make.within({}, () => expandReferences(make, text));
  make.spend(Math.max(text.length, output.length));
  return output;
}

import { isKnown, PLAIN } from '../../../../holes.ts';
import type { Machine } from './machine.ts';
import type { Argument } from './parse.ts';

/** Undefined when it cannot be told. */
type Truth = boolean | undefined;

const FALSE = /^(|0|OFF|NO|FALSE|N|IGNORE|(.*-)?NOTFOUND)$/i;
const TRUE = /^(\d+|ON|YES|TRUE|Y)$/i;
const MAX_TERMS = 200;

const isWord = (term: Argument | undefined, word: string): boolean => term?.form === 'bare' && term.text === word;

const valueIn = (machine: Machine, { text, form }: Argument): string =>
  (form === 'bare' ? machine.get(text) : undefined) ?? text;

function alone(machine: Machine, { text, form }: Argument): Truth {
  if (!isKnown(text)) return undefined;
  if (TRUE.test(text) || FALSE.test(text)) return !FALSE.test(text);
  const value = form === 'bare' ? (machine.get(text) ?? '') : '';
  return isKnown(value) ? !FALSE.test(value) : undefined;
}

function unary(machine: Machine, test: string, operand: string): Truth {
  if (!isKnown(operand)) return undefined;
  if (test === 'EXISTS' || test === 'IS_DIRECTORY') {
    const { cx } = machine;
    return cx.analysis.files.isUnsettled(cx.path(operand)) ? undefined : cx.kind(operand) !== undefined;
  }
  if (test !== 'DEFINED') return undefined;
  const variable = /^ENV\{(\w+)\}$/.exec(operand)?.[1];
  const value = variable ? machine.cx.env(variable) : machine.get(operand);
  return value === PLAIN ? undefined : value !== undefined;
}

function binary(left: string, test: string, right: string): Truth {
  if (!isKnown(left + right)) return undefined;
  if (test === 'STREQUAL' || test === 'EQUAL') return left === right;
  if (test === 'IN_LIST') return right.split(';').includes(left);
  // Only a pattern of plain alternatives is tried.
  return test === 'MATCHES' && /^[\w|^$]+$/.test(right) ? new RegExp(right).test(left) : undefined;
}

function simple(machine: Machine, terms: readonly Argument[]): Truth {
  const [first, second, third] = terms;
  if (!first) return false;
  if (isWord(first, 'NOT')) {
    const inner = simple(machine, terms.slice(1));
    return inner === undefined ? undefined : !inner;
  }
  if (!second) return alone(machine, first);
  if (!third) return unary(machine, first.text, second.text);
  return binary(valueIn(machine, first), second.text, valueIn(machine, third));
}

/** AND and OR bind alike, from left to right. */
function flat(machine: Machine, terms: readonly Argument[]): Truth {
  const at = terms.findLastIndex((term) => isWord(term, 'AND') || isWord(term, 'OR'));
  if (at === -1) return simple(machine, terms);
  const sides = [flat(machine, terms.slice(0, at)), simple(machine, terms.slice(at + 1))];
  const deciding = isWord(terms[at], 'OR');
  return sides.includes(deciding) ? deciding : sides.includes(undefined) ? undefined : !deciding;
}

export function holds(machine: Machine, args: readonly Argument[]): Truth {
  if (args.length > MAX_TERMS) return undefined;
  const open: Argument[][] = [[]];
  for (const arg of args) {
    if (isWord(arg, '(')) open.push([]);
    else if (isWord(arg, ')') && open.length > 1) {
      const inner = flat(machine, open.pop() ?? []);
      open.at(-1)?.push({ text: inner === undefined ? PLAIN : String(inner), form: 'quoted' });
    } else open.at(-1)?.push({ text: machine.expand(arg), form: arg.form });
  }
  return flat(machine, open[0] ?? []);
}

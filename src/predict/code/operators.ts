import { isKnown, knownPrefix, PLAIN } from '../holes.ts';
import { External, isNullish, isUnknown, optionsOf, type Single, type Value } from './values.ts';

export const ARITHMETIC: Readonly<Record<string, (left: number, right: number) => Value>> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '<': (left, right) => left < right,
  '>': (left, right) => left > right,
  '<=': (left, right) => left <= right,
  '>=': (left, right) => left >= right,
};

export const isUncertain = (value: Single): boolean => isUnknown(value) || value instanceof External;

/** Undefined when it could go either way. */
function areEqual(left: Single, right: Single, isLoose: boolean): boolean | undefined {
  if (isUncertain(left) || isUncertain(right)) return undefined;
  if (typeof left === 'string' && typeof right === 'string' && !isKnown(left + right)) {
    const [a, b] = [knownPrefix(left), knownPrefix(right)];
    return a.startsWith(b) || b.startsWith(a) ? undefined : false;
  }
  if (!isLoose || typeof left === typeof right) return left === right;
  return isNullish(left) || isNullish(right) ? isNullish(left) && isNullish(right) : undefined;
}

export function equals(left: Value, right: Value, isLoose = false): boolean | undefined {
  const answers = new Set(optionsOf(left).flatMap((a) => optionsOf(right).map((b) => areEqual(a, b, isLoose))));
  return answers.size === 1 ? [...answers][0] : undefined;
}

export const negated = (truth: boolean | undefined): Value => (truth === undefined ? PLAIN : !truth);

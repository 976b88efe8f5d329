import { isKnown, knownPrefix, PLAIN, plainFrom } from '../../holes.ts';
import {
  Bag,
  Closure,
  concat,
  External,
  isNullish,
  isUnknown,
  oneOf,
  optionsOf,
  type Single,
  truthOf,
  type Value,
} from './values.ts';

const ARITHMETIC: Readonly<Record<string, (left: number, right: number) => Value>> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '<': (left, right) => left < right,
  '>': (left, right) => left > right,
  '<=': (left, right) => left <= right,
  '>=': (left, right) => left >= right,
};

const isUncertain = (value: Single): boolean => isUnknown(value) || value instanceof External;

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

const negated = (truth: boolean | undefined): Value => (truth === undefined ? PLAIN : !truth);

export function binary(operator: string, left: Value, right: Value): Value {
  if (operator === '===' || operator === '==') return equals(left, right, operator === '==') ?? PLAIN;
  if (operator === '!==' || operator === '!=') return negated(equals(left, right, operator === '!='));
  if (typeof left === 'number' && typeof right === 'number') return ARITHMETIC[operator]?.(left, right) ?? PLAIN;
  if (operator !== '+') return PLAIN;
  const count = typeof right === 'number' ? left : typeof left === 'number' ? right : undefined;
  return isUnknown(count) ? plainFrom(count as string) : concat(left, right);
}

function typeOf(value: Single): string {
  if (isUncertain(value)) return PLAIN;
  if (value instanceof Closure) return 'function';
  return value instanceof Bag ? 'object' : typeof value;
}

export function unary(operator: string, value: Value): Value {
  if (operator === 'void') return undefined;
  if (operator === '!') return negated(truthOf(value));
  if (operator === 'typeof') return oneOf(optionsOf(value).map(typeOf));
  return operator === '-' && typeof value === 'number' ? -value : PLAIN;
}

/** Whether `left OPERATOR right` gives its left side. */
export function shortCircuits(operator: string, left: Single): boolean | undefined {
  if (operator === '??') return isUncertain(left) ? undefined : !isNullish(left);
  const truth = truthOf(left);
  return truth === undefined ? undefined : truth === (operator === '||');
}

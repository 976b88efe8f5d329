import { PLAIN, plainFrom } from '../../holes.ts';
import { ARITHMETIC, equals, isUncertain, negated } from '../operators.ts';
import { Bag, concat, isNullish, isUnknown, oneOf, optionsOf, type Single, truthOf, type Value } from '../values.ts';
import { Closure } from './closure.ts';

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

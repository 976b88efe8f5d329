import { derived, isKnown, PLAIN, plainFrom } from '../../holes.ts';
import { isEnvironment } from '../environment.ts';
import { ARITHMETIC, equals, negated } from '../operators.ts';
import {
  Bag,
  Choice,
  concat,
  External,
  each,
  entriesOf,
  inheritsFrom,
  isUnknown,
  List,
  listOf,
  type Single,
  taintOf,
  textOf,
  type Value,
} from '../values.ts';
import { percentFormatted } from './library/strings.ts';
import type { Machine } from './machine.ts';
import { copyInto, lookUp } from './members.ts';
import { Instance, isDict, isTrue } from './objects.ts';
import { joined } from './paths.ts';

const MAX_ITEMS = 4096;

/** What iterating over a value gives. */
export function itemsOf(value: Value): List {
  if (value instanceof Choice && value.options.some(isDict)) return listOf(each(value, itemsOf));
  if (inheritsFrom(value, 'file')) return new List([value.rest], false);
  if (!isDict(value)) return listOf(value instanceof Instance ? derived() : value);
  const { items, isExact } = entriesOf(value);
  return new List(
    items.map((pair) => listOf(pair).items[0]),
    isExact,
  );
}

export function chained(lists: readonly List[]): List {
  const items = lists.flatMap((list) => list.items);
  return new List(items.slice(0, MAX_ITEMS), items.length <= MAX_ITEMS && lists.every(({ isExact }) => isExact));
}

function areEqual(left: Value, right: Value): boolean | undefined {
  return left instanceof Bag && right instanceof Bag && left !== right ? undefined : equals(left, right);
}

function contains(machine: Machine, container: Value, item: Value): boolean | undefined {
  if (typeof container === 'string' && typeof item === 'string' && isKnown(item)) {
    return container.includes(item) || (isKnown(container) ? false : undefined);
  }
  if (container instanceof List) {
    const answers = container.items.map((member) => areEqual(member, item));
    if (answers.every((answer) => answer === false)) return false;
    return (container.isExact && answers.includes(true)) || undefined;
  }
  if (!isDict(container) || typeof item !== 'string' || !isKnown(item)) return undefined;
  const found = lookUp(machine, container, item);
  if (found === undefined || (found === null && isEnvironment(container))) return false;
  return found instanceof Choice || container.rest !== undefined ? undefined : true;
}

function combine(machine: Machine, operator: string, left: Single, right: Single): Value {
  if (typeof left === 'number' && typeof right === 'number') {
    return operator === '|' ? left | right : (ARITHMETIC[operator]?.(left, right) ?? PLAIN);
  }
  if (/^[<>]=?$/.test(operator)) return PLAIN;
  if (operator === '+' && (left instanceof List || right instanceof List)) return chained([left, right].map(itemsOf));
  if (operator === '|' && isDict(left)) {
    const union = new Bag();
    for (const side of [left, right]) copyInto(machine, union, side);
    return union;
  }
  if (operator === '%' && typeof left === 'string' && !isUnknown(left)) return percentFormatted(machine, left, right);
  if (typeof left === 'number' || typeof right === 'number') {
    return left instanceof List ? new List(left.items, false) : plainFrom(taintOf([left, right]));
  }
  if (operator === '+') return concat(left, right);
  const isPath = typeof left === 'string' || left instanceof External;
  return operator === '/' && isPath ? joined([textOf(left), textOf(right)]) : taintOf([left, right], 0);
}

export function binary(machine: Machine, operator: string, left: Value, right: Value): Value {
  if (operator === '==' || operator === 'is') return areEqual(left, right) ?? PLAIN;
  if (operator === '!=' || operator === 'is not') return negated(areEqual(left, right));
  if (operator === 'in') return contains(machine, right, left) ?? PLAIN;
  if (operator === 'not in') return negated(contains(machine, right, left));
  return each(left, (first) => each(right, (second) => combine(machine, operator, first, second)));
}

export function unary(operator: string, value: Value): Value {
  if (operator === 'not') return negated(isTrue(value));
  return operator === '-' && typeof value === 'number' ? -value : PLAIN;
}

export function sliced(value: Single, [from, to, step]: readonly Value[]): Value {
  const areKnown = step === undefined && [from, to].every((bound) => bound === undefined || typeof bound === 'number');
  const bounds = [from, to] as [number | undefined, number | undefined];
  if (value instanceof List) {
    return areKnown && value.isExact ? new List(value.items.slice(...bounds)) : new List(value.items, false);
  }
  if (typeof value !== 'string') return taintOf([value], 0);
  if (areKnown && isKnown(value)) return value.slice(...bounds);
  return value === plainFrom(value) ? value : derived(value);
}

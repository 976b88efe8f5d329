import { OPAQUE } from '../holes.ts';
import { Bag, Choice, Definition, External, isNullish, isPlainObject, List, textOf, type Value } from './values.ts';

const MAX_DEPTH = 12;
const MAX_PARTS = 20_000;

/** Parsed JSON as a value. */
export function fromData(data: unknown, depth = 0): Value {
  if (typeof data !== 'object' || data === null) return data as Value;
  if (depth > MAX_DEPTH) return OPAQUE;
  if (Array.isArray(data)) return new List(data.map((item) => fromData(item, depth + 1)));
  const bag = new Bag();
  for (const [key, item] of Object.entries(data)) bag.define(key, fromData(item, depth + 1));
  return bag;
}

/** A value as plain data. What is not constant is a hole, and so is what lies beyond the limits or in a cycle. */
export function toData(root: Value): unknown {
  let parts = 0;
  const convert = (value: Value, path: readonly Value[]): unknown => {
    if (++parts > MAX_PARTS || path.length > MAX_DEPTH || path.includes(value)) return OPAQUE;
    if (value instanceof Definition || value instanceof External || value instanceof RegExp) return OPAQUE;
    if (value instanceof Choice) {
      const object = value.options.find((option) => option instanceof List || isPlainObject(option));
      return object ? convert(object, path) : value.options.every(isNullish) ? undefined : textOf(value);
    }
    if (!(value instanceof Bag)) return value;
    const inner = [...path, value];
    if (value instanceof List) return value.items.map((item) => convert(item, inner));
    return Object.fromEntries(Array.from(value.cells, ([key, cell]) => [key, convert(cell.value, inner)]));
  };
  return convert(root, []);
}

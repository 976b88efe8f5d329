import { OPAQUE, PLAIN } from '../../../holes.ts';
import {
  Bag,
  External,
  each,
  entriesOf,
  isPlainObject,
  List,
  listOf,
  oneOf,
  optionOf,
  optionsOf,
  taintOf,
  textOf,
  type Value,
} from '../../values.ts';
import { Closure } from '../closure.ts';
import type { Call, Models } from './model.ts';
import { spelledOut } from './process.ts';

const MAX_MERGE_DEPTH = 3;

function pairsOf(value: Value): List {
  if (value instanceof Bag && !(value instanceof List)) return entriesOf(value);
  return new List([new List([OPAQUE, oneOf(listOf(value).items)])], false);
}

function column(value: Value, index: number): List {
  const { items, isExact } = pairsOf(value);
  return new List(
    items.map((entry) => (entry as List).items[index]),
    isExact,
  );
}

export const keysOf = (value: Value): List => column(value, 0);

function withEntries(bag: Bag, entries: Value, call: Call): Bag {
  for (const entry of entries === undefined ? [] : listOf(entries).items) {
    const { items, isExact } = listOf(entry);
    call.machine.set(bag, isExact ? items[0] : OPAQUE, items.at(-1));
  }
  return bag;
}

function defineProperty(call: Call): Value {
  const [object, key, descriptor] = call.args;
  const getter = optionOf(descriptor, 'get');
  if (getter instanceof Closure) getter.isGetter = true;
  call.machine.set(object, key, getter ?? optionOf(descriptor, 'value'));
  return object;
}

function inherit(child: Value, parent: Value): Value {
  if (child instanceof Bag) [child.parent] = optionsOf(parent);
  return child;
}

const prototypeOf = (value: Value): Value => (value instanceof Closure ? value.prototype : value);

/** Objects are merged, and lists are joined. */
function merged(left: Value, right: Value, depth = 0): Value {
  if (left instanceof List && right instanceof List) return new List([...left.items, ...right.items], false);
  if (!isPlainObject(left) || !isPlainObject(right) || depth > MAX_MERGE_DEPTH) return right ?? left;
  const bag = new Bag();
  for (const key of [...left.cells.keys(), ...right.cells.keys()]) {
    if (!bag.cells.has(key)) bag.define(key, merged(left.own(key), right.own(key), depth + 1));
  }
  return bag;
}

/** A map is an object whose properties are its entries. Keys that are not text count as unknown ones. */
const entryKey = (call: Call): string => textOf(call.args[0]);

export const OBJECTS: Models = {
  'Object.keys Object.getOwnPropertyNames': (call) =>
    each(
      spelledOut(call, () => OPAQUE),
      keysOf,
    ),
  'Object.values': (call) => each(spelledOut(call), (object) => column(object, 1)),
  'Object.entries': (call) => each(spelledOut(call), pairsOf),
  'Object.fromEntries': (call) => withEntries(new Bag(), call.args[0], call),
  'Object.{freeze,seal} Object structuredClone util.promisify Promise.{resolve,all}': ({ args }) => args[0],
  'Object.assign'({ machine, args: [target, ...sources] }) {
    for (const source of sources) if (target instanceof Bag) machine.copy(target, source);
    return target;
  },
  '{vite,vitest/config}.mergeConfig webpack-merge.merge': ({ args }) => merged(args[0], args[1]),
  'Object.create': ({ args }) => inherit(new Bag(), args[0] ?? undefined),
  'Object.setPrototypeOf': ({ args }) => inherit(args[0], args[1]),
  'util.inherits inherits': ({ args }) => void inherit(prototypeOf(args[0]), prototypeOf(args[1])),
  'Object.defineProperty': defineProperty,
  'Object.{hasOwn,is,isFrozen} Object.prototype.{hasOwnProperty,toString} Reflect.has': () => PLAIN,
  'Object.{getPrototypeOf,getOwnPropertyDescriptor} util.inspect': ({ args }) => taintOf(args),
  'Reflect.apply': (call) => call.invoke(call.args[0], listOf(call.args[2]).items, call.args[1]),
  'Array.isArray': ({ args: [value] }) => value instanceof List || (isPlainObject(value) ? false : PLAIN),
  'Array.from'({ machine, args: [source, mapper], site }) {
    const { items, isExact } = listOf(source);
    return mapper ? machine.caller.callMethod(listOf(source), 'map', [mapper], site) : new List(items, isExact);
  },
  Set: ({ args }) => new List(args.length > 0 ? listOf(args[0]).items : [], false),
  'Map WeakMap': (call) => withEntries(new Bag({}, new External('Map')), call.args[0], call),
  'Map.set'(call) {
    call.machine.set(call.self, entryKey(call), call.args[1]);
    return call.self;
  },
  'Map.get': (call) => optionOf(call.self, entryKey(call)) ?? oneOf([...column(call.self, 1).items, OPAQUE]),
  'Map.entries': ({ self }) => pairsOf(self),
  'Map.forEach'(call) {
    for (const value of call.machine.rounds(column(call.self, 1).items)) call.invoke(call.args[0], [value, OPAQUE]);
    return undefined;
  },
  'Map.keys': ({ self }) => keysOf(self),
  'Map.values': ({ self }) => column(self, 1),
  'Map.{has,delete}': () => PLAIN,
};

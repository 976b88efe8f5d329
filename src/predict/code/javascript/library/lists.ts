import { OPAQUE, PLAIN } from '../../../holes.ts';
import { equals } from '../../operators.ts';
import { bounded, isNullish, List, oneOf, taintOf, textOf, truthOf, type Value } from '../../values.ts';
import type { Call } from './model.ts';

type Method = (list: List, call: Call) => Value;

const MAX_ITEMS = 4096;

/** Calls the callback with each item. */
function visit(list: List, call: Call): { item: Value; result: Value }[] {
  const { branches } = call.machine;
  const visited: { item: Value; result: Value }[] = [];
  for (const item of call.machine.rounds(list.items)) {
    const index = list.isExact ? visited.length : PLAIN;
    const run = (): unknown =>
      visited.push({ item, result: call.invoke(call.args[0], [item, index, list], call.args[1]) });
    if (list.isExact) run();
    else branches.maybe(run);
  }
  return visited;
}

function map(list: List, call: Call): List {
  const results = visit(list, call).map(({ result }) => result);
  return new List(results, list.isExact && results.length === list.items.length);
}

function filter(list: List, call: Call): List {
  const kept = visit(list, call).filter(({ result }) => truthOf(result) !== false);
  return new List(
    kept.map(({ item }) => item),
    list.isExact && kept.every(({ result }) => truthOf(result)),
  );
}

function flatten({ items, isExact }: List): List {
  const inner = items.map((item) => (item instanceof List ? item : new List([item])));
  const flat = inner.flatMap((part) => part.items);
  return new List(flat.slice(0, MAX_ITEMS), isExact && flat.length <= MAX_ITEMS && inner.every((part) => part.isExact));
}

/** Whether the change is sure, so that the list stays exact. */
function changes(list: List, call: Call): boolean {
  list.isExact &&= !call.machine.branches.isOutside(list) && list.items.length < MAX_ITEMS;
  return list.isExact;
}

const adding =
  (end: 'push' | 'unshift'): Method =>
  (list, call) => {
    changes(list, call);
    if (list.items.length < MAX_ITEMS) list.items[end](...call.args);
    return PLAIN;
  };

const taking =
  (end: 'pop' | 'shift'): Method =>
  (list, call) =>
    changes(list, call) ? list.items[end]() : oneOf([...list.items, undefined]);

function indexOf(list: List, { args }: Call): number | undefined {
  const answers = list.items.map((item) => equals(item, args[0]));
  const index = answers.findIndex((answer) => answer !== false);
  return index === -1 || (list.isExact && answers[index]) ? index : undefined;
}

const areNumbers = (args: readonly Value[]): args is number[] => args.every((arg) => typeof arg === 'number');

const shuffled: Method = (list, call) => {
  call.callBack(oneOf(list.items));
  list.isExact = false;
  return list;
};

const LIST_METHODS: Readonly<Record<string, Method>> = {
  map,
  filter,
  forEach: (list, call) => void visit(list, call),
  flatMap: (list, call) => flatten(map(list, call)),
  flat: flatten,
  concat: (list, call) => flatten(new List([list, ...call.args])),
  find(list, call) {
    const { items, isExact } = filter(list, call);
    return isExact ? items[0] : oneOf([...items, undefined]);
  },
  some(list, call) {
    const { items, isExact } = filter(list, call);
    return isExact || items.length === 0 ? items.length > 0 : PLAIN;
  },
  reduce(list, call) {
    let total = call.args.length > 1 ? call.args[1] : OPAQUE;
    for (const item of call.machine.rounds(list.items)) total = call.invoke(call.args[0], [total, item, PLAIN]);
    return total;
  },
  push: adding('push'),
  add: adding('push'),
  unshift: adding('unshift'),
  pop: taking('pop'),
  shift: taking('shift'),
  sort: shuffled,
  reverse: shuffled,
  splice(list, call) {
    list.items.push(...call.args.slice(2));
    return shuffled(list, call);
  },
  slice: (list, { args }) =>
    new List(
      list.isExact && areNumbers(args) ? list.items.slice(...args) : list.items,
      list.isExact && areNumbers(args),
    ),
  at: (list, { args: [index] }) =>
    list.isExact && typeof index === 'number' ? list.items.at(index) : oneOf(list.items),
  indexOf: (list, call) => indexOf(list, call) ?? PLAIN,
  includes(list, call) {
    const index = indexOf(list, call);
    return index === undefined ? PLAIN : index >= 0;
  },
  join(list, call) {
    const separator = call.args.length > 0 ? call.text(0) : ',';
    if (list.items.length * separator.length > MAX_ITEMS * 16) return taintOf([list]);
    return bounded(list.items.map((item) => (isNullish(item) ? '' : textOf(item))).join(separator));
  },
  values: (list) => list,
  entries: (list) =>
    new List(
      list.items.map((item, index) => new List([list.isExact ? index : PLAIN, item])),
      list.isExact,
    ),
};

export function callOnList(list: List, method: string, call: Call): Value {
  call.machine.steps += list.items.length >> 3;
  if (Object.hasOwn(LIST_METHODS, method)) return LIST_METHODS[method]?.(list, call);
  call.callBack(oneOf(list.items));
  return taintOf([list]);
}

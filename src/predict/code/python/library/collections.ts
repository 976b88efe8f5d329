import { isSecretName } from '../../../../effects/secrets.ts';
import { OPAQUE, PLAIN } from '../../../holes.ts';
import { isEnvironment } from '../../environment.ts';
import { Bag, entriesOf, isNullish, List, listOf, oneOf, optionsOf, taintOf, type Value } from '../../values.ts';
import { copyInto, lookUp, setItem } from '../members.ts';
import { itemsOf } from '../operators.ts';
import type { Call } from './model.ts';

const MAX_ITEMS = 4096;

function add(list: List, more: List, { machine }: Call, at = list.items.length): null {
  const fits = list.items.length + more.items.length <= MAX_ITEMS;
  const isSure = fits && more.isExact && !machine.branches.isOutside(list);
  // A loop that is followed twice adds the same items twice.
  const items = isSure ? more.items : more.items.filter((item) => !list.items.includes(item));
  if (fits) list.items.splice(at, 0, ...items);
  list.isExact &&= isSure;
  return null;
}

export function callOnList(list: List, name: string, call: Call): Value {
  const [first, second] = call.args;
  if (name === 'append' || name === 'add') return add(list, new List([first]), call);
  if (name === 'extend' || name === 'update') return add(list, itemsOf(first), call);
  if (name === 'insert') return add(list, new List([second]), call, typeof first === 'number' ? first : 0);
  if (name === 'copy') return new List(list.items, list.isExact);
  if (name === 'index' || name === 'count') return PLAIN;
  list.isExact &&= name === 'pop' && typeof (first ?? -1) === 'number' && !call.machine.branches.isOutside(list);
  if (name !== 'pop') return taintOf([list]);
  return (list.isExact ? list.items.splice((first as number | undefined) ?? -1, 1)[0] : oneOf(list.items)) ?? OPAQUE;
}

export function getOr(dict: Bag, call: Call): Value {
  const fallback = call.arg(1, 'default') ?? null;
  const found = lookUp(call.machine, dict, call.text(0, 'key'));
  const isAbsent = (option: Value): boolean => (isEnvironment(dict) ? isNullish(option) : option === undefined);
  return oneOf(optionsOf(found).map((option) => (isAbsent(option) ? fallback : option)));
}

/** The environment is listed with its token-like variables, which are read only when their values are. */
function entries(dict: Bag, call: Call): List {
  if (!isEnvironment(dict)) return entriesOf(dict);
  const names = Object.keys(call.cx.analysis.snapshot.environment).filter(isSecretName);
  const secrets = names.map((name) => new List([name, lookUp(call.machine, dict, name) ?? OPAQUE]));
  return new List([...secrets, ...entriesOf(dict).items], false);
}

export function merged(target: Bag, call: Call): Bag {
  for (const source of [call.args[0], call.keywords]) copyInto(call.machine, target, source);
  return target;
}

/** Undefined for a name that is not a method of dictionaries, since records with attributes are bags too. */
export function callOnDict(dict: Bag, name: string, call: Call): Value {
  const { machine, args } = call;
  switch (name) {
    case 'get':
      return getOr(dict, call);
    case 'pop':
    case 'setdefault': {
      const value = getOr(dict, call);
      if (name === 'setdefault') setItem(machine, dict, args[0], value);
      else if (isEnvironment(dict)) setItem(machine, dict, args[0], null);
      else if (!machine.branches.isOutside(dict)) dict.cells.delete(call.text(0));
      return value;
    }
    case 'update':
      merged(dict, call);
      return null;
    case 'copy':
      return merged(new Bag(), call.after([dict]));
    case 'keys':
      return itemsOf(dict);
    case 'items':
      return entries(dict, call);
    case 'values': {
      const { items, isExact } = entries(dict, call);
      return new List(
        items.map((pair) => listOf(pair).items[1]),
        isExact,
      );
    }
    default:
      return undefined;
  }
}

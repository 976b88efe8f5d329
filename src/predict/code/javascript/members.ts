import { derived, isKnown, OPAQUE, PLAIN } from '../../holes.ts';
import {
  Bag,
  contentsOf,
  External,
  each,
  isNullish,
  List,
  oneOf,
  type Single,
  taintOf,
  textOf,
  type Value,
} from '../values.ts';
import { Closure } from './closure.ts';
import { externalNamed, memberName } from './library/index.ts';
import type { Machine } from './machine.ts';
import type { Site } from './scope.ts';

const MAX_PROTOTYPES = 16;
const isIndex = (key: string): boolean => /^\d{1,6}$/.test(key);

function ofText(text: string, key: string): Value {
  if (key === 'length') return isKnown(text) ? text.length : PLAIN;
  return isKnown(text) && isIndex(key) ? text[Number(key)] : derived(text);
}

function ofBag(machine: Machine, bag: Bag, key: string, site: Site): Value {
  if (!isKnown(key)) return oneOf([...contentsOf(bag), bag instanceof List ? undefined : OPAQUE]);
  if (bag instanceof List) {
    if (key === 'length' || key === 'size') return bag.isExact ? bag.items.length : PLAIN;
    if (isIndex(key)) return bag.isExact ? bag.items[Number(key)] : oneOf([...bag.items, undefined]);
  }
  if (bag instanceof Closure && key === 'prototype') return bag.prototype;
  let holder: Single = bag;
  for (let hops = 0; holder instanceof Bag && hops < MAX_PROTOTYPES; hops++, holder = holder.parent) {
    const cell = holder.cells.get(key);
    if (!cell) continue;
    const value = machine.caller.read(cell);
    return value instanceof Closure && value.isGetter ? machine.caller.call(value, [], site, bag) : value;
  }
  if (holder !== undefined && !(holder instanceof Bag)) return memberOf(machine, holder, key, site);
  if (bag.rest !== undefined) return oneOf([bag.rest, undefined]);
  const builtIn = bag instanceof List ? Array.prototype : bag instanceof Closure ? Function.prototype : {};
  return key in builtIn ? OPAQUE : undefined;
}

function ofSingle(machine: Machine, object: Single, key: string, site: Site): Value {
  if (typeof object === 'string') return ofText(object, key);
  if (object instanceof Bag) return ofBag(machine, object, key, site);
  if (!(object instanceof External)) return isNullish(object) ? undefined : OPAQUE;
  if (!isKnown(key)) return OPAQUE;
  if (object.name === 'environment') return machine.contextAt(site).env(key);
  return key === 'default' ? object : externalNamed(machine, memberName(object, key), object.held);
}

export function memberOf(machine: Machine, object: Value, key: Value, site: Site): Value {
  return each(object, (option) => each(key, (name) => ofSingle(machine, option, textOf(name), site)));
}

function setOnList(machine: Machine, list: List, key: string, value: Value): void {
  const isInPlace = isIndex(key) && Number(key) <= list.items.length && !machine.branches.isOutside(list);
  if (list.isExact && isInPlace) list.items[Number(key)] = value;
  else {
    list.isExact = false;
    if (key !== 'length' && !list.items.includes(value)) list.items.push(value);
  }
}

function setOnSingle(machine: Machine, object: Single, key: string, value: Value): void {
  if (object instanceof External && isKnown(key)) {
    const name = memberName(object, key);
    // A fake that a callback installs is meant to be in place when the tests run, so it is not a mere option.
    machine.replaced.set(name, value);
  }
  if (!(object instanceof Bag)) return;
  if (object instanceof List && (isIndex(key) || key === 'length' || !isKnown(key)))
    setOnList(machine, object, key, value);
  else if (!isKnown(key)) object.rest = oneOf([object.rest, value]) ?? taintOf([]);
  else machine.branches.assign(object.cells.get(key) ?? object.define(key, undefined), value);
}

export function setMember(machine: Machine, object: Value, key: Value, value: Value): void {
  each(object, (option) => void setOnSingle(machine, option, textOf(key), value));
}

/** Copies properties, as spreading and `Object.assign` do. */
export function copyInto(machine: Machine, target: Bag, source: Value): void {
  const copy = (from: Single): undefined => {
    if (from instanceof External) target.parent ??= from;
    else if (typeof from === 'string' && !isKnown(from)) target.rest = oneOf([target.rest, derived(from)]);
    if (!(from instanceof Bag)) return;
    for (const [key, cell] of from.cells) setOnSingle(machine, target, key, cell.value);
    if (from.rest !== undefined) target.rest = oneOf([target.rest, from.rest]);
    if (from.parent instanceof External) target.parent ??= from.parent;
  };
  each(source, (from) => (from === source ? copy(from) : void machine.branches.maybe(() => copy(from))));
}

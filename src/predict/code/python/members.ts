import { derived, isKnown, OPAQUE } from '../../holes.ts';
import { isEnvironment } from '../environment.ts';
import {
  Bag,
  type Cell,
  contentsOf,
  External,
  each,
  isNullish,
  List,
  Native,
  oneOf,
  type Single,
  taintOf,
  textOf,
  type Value,
} from '../values.ts';
import type { Call } from './library/model.ts';
import { propertyNamed } from './library/properties.ts';
import type { Machine } from './machine.ts';
import { Class, Func, Instance, isDict, Module, Super } from './objects.ts';
import { pathProperty } from './paths.ts';

export const MAX_NAME_LENGTH = 120;
const MAX_ANCESTORS = 32;

export function externalNamed(machine: Machine, name: string, held?: Value): Value {
  return (
    machine.mocks.fakeFor(name) ?? propertyNamed(machine, name) ?? new External(name.slice(0, MAX_NAME_LENGTH), held)
  );
}

/** A class and its bases, in about the order that Python searches them. */
export function ancestry(type: Class): Single[] {
  const found: Single[] = [type];
  for (const member of found) {
    if (!(member instanceof Class)) continue;
    member.load?.();
    for (const base of member.bases) if (found.length < MAX_ANCESTORS && !found.includes(base)) found.push(base);
  }
  return found;
}

function bound(machine: Machine, member: Value, self: Value): Value {
  return each(member, (func) => {
    if (!(func instanceof Func) || func.marked(/^staticmethod$/)) return func;
    const type = self instanceof Instance ? self.type : self;
    const isOfClass = func.marked(/^classmethod$/) !== undefined;
    if (self instanceof Class && !isOfClass) return func;
    if (func.marked(/property$/)) return machine.caller.invoke(func, [self]);
    return new Native<Call>('method', (call) => call.forward(func, [isOfClass ? type : self]), func);
  });
}

function inherited(machine: Machine, types: readonly Single[], name: string, self: Value): Value {
  for (const type of types) {
    const cell = type instanceof Class ? type.scope.cells.get(name) : undefined;
    if (cell) return bound(machine, cell.value, self);
  }
  const base = types.find((type) => type instanceof External);
  return base ? externalNamed(machine, `${base.name}().${name}`, self) : OPAQUE;
}

/** The cell for a name in a module, or in the local modules that it imports `*` from. */
export function globalOf(module: Module, name: string, seen = new Set<Module>()): Cell | undefined {
  module.load?.();
  const own = module.scope.cells.get(name);
  if (own || module.stars.length === 0) return own;
  seen.add(module);
  for (const star of module.stars.toReversed()) {
    const cell = star instanceof Module && !seen.has(star) ? globalOf(star, name, seen) : undefined;
    if (cell) return cell;
  }
  return undefined;
}

function attributeOfSingle(machine: Machine, object: Single, name: string): Value {
  if (typeof object === 'string') return pathProperty(object, name) ?? derived(object);
  if (object instanceof External) return externalNamed(machine, `${object.name}.${name}`, object.held);
  if (object instanceof Module) {
    const cell = globalOf(object, name);
    return cell ? cell.value : (machine.loader.submodule(object, name) ?? OPAQUE);
  }
  if (!(object instanceof Bag)) return OPAQUE;
  const own = object.own(name);
  if (own !== undefined) return own;
  if (object instanceof Class) return inherited(machine, ancestry(object), name, object);
  if (object instanceof Instance) {
    return name === '__class__' ? object.type : inherited(machine, ancestry(object.type), name, object);
  }
  if (object instanceof Super) {
    const types = ancestry(object.self instanceof Instance ? object.self.type : object.after);
    return inherited(machine, types.slice(types.indexOf(object.after) + 1), name, object.self);
  }
  if (object instanceof Func && object.marked(/click\.group$/)) return new External(`click.${name}`);
  return object.rest ?? OPAQUE;
}

export const attributeOf = (machine: Machine, object: Value, name: string): Value =>
  each(object, (option) => attributeOfSingle(machine, option, name));

/** The cell that assigning to an attribute or a key changes. */
export function cellOf(machine: Machine, object: Single, name: string): Cell | undefined {
  if (object instanceof Module || object instanceof Class) {
    object.load?.();
    if (object.scope.cells.has(name)) return object.scope.cell(name);
  }
  if (!(object instanceof Bag)) return undefined;
  const cells = object instanceof Module || object instanceof Class ? object.scope.cells : object.cells;
  // Until a change is sure, the attribute may still be the class's, and the variable the inherited one.
  const before = object instanceof Class ? attributeOf(machine, object, name) : undefined;
  if (!cells.has(name)) cells.set(name, { value: before, born: object.born });
  return cells.get(name);
}

export function setAttribute(machine: Machine, object: Value, name: string, value: Value): void {
  each(object, (option) => {
    const cell = cellOf(machine, option, name);
    if (cell) machine.branches.assign(cell, value);
    else if (option instanceof External && value instanceof Func)
      machine.mocks.replace(`${option.name}.${name}`, value);
    return undefined;
  });
}

/** Undefined if the key is surely not there. */
export function lookUp(machine: Machine, dict: Bag, key: string): Value {
  if (!isKnown(key)) return isEnvironment(dict) ? OPAQUE : oneOf([...contentsOf(dict), OPAQUE]);
  const own = dict.own(key);
  if (own !== undefined) return own;
  if (isEnvironment(dict)) return machine.here.env(key);
  return dict.rest === undefined ? undefined : oneOf([dict.rest, OPAQUE]);
}

function itemOfSingle(machine: Machine, object: Single, key: Single): Value {
  if (object instanceof List) {
    const item = object.isExact && typeof key === 'number' ? object.items.at(key) : oneOf(object.items);
    return item === undefined ? OPAQUE : item;
  }
  if (typeof object === 'string')
    return (isKnown(object) && typeof key === 'number' && object.at(key)) || derived(object);
  if (object instanceof Instance) return machine.caller.invoke(attributeOf(machine, object, '__getitem__'), [key]);
  const found = isDict(object) ? lookUp(machine, object, textOf(key)) : undefined;
  if (found !== undefined) return found;
  return object instanceof Class || object instanceof External ? object : OPAQUE;
}

export const itemOf = (machine: Machine, object: Value, key: Value): Value =>
  each(object, (option) => each(key, (name) => itemOfSingle(machine, option, name)));

export function setItem(machine: Machine, object: Value, key: Value, value: Value): void {
  each(object, (option) => {
    if (option instanceof List) {
      const isInPlace = typeof key === 'number' && Math.abs(key) < option.items.length;
      option.isExact &&= isInPlace && !machine.branches.isOutside(option);
      if (option.isExact) option.items.splice(key as number, 1, value);
      else if (!option.items.includes(value)) option.items.push(value);
    } else if (isDict(option) && isKnown(textOf(key))) setAttribute(machine, option, textOf(key), value);
    else if (isDict(option)) option.rest = oneOf([option.rest ?? value, value]);
    return undefined;
  });
}

/** As `dict.update` and `**` do. */
export function copyInto(machine: Machine, target: Bag, source: Value): void {
  each(source, (from) => {
    if (isDict(from)) {
      for (const [key, { value }] of from.cells) if (value !== undefined) setAttribute(machine, target, key, value);
      target.rest ??= from.rest;
      target.parent ??= from.parent;
    } else if (from instanceof List) {
      for (const pair of machine.rounds(from.items)) {
        setItem(machine, target, itemOf(machine, pair, 0), itemOf(machine, pair, 1));
      }
    } else if (!isNullish(from)) target.rest ??= taintOf([from]);
    return undefined;
  });
}

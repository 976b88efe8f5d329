import { Bag, External, isUnknown, List, listOf, oneOf, optionsOf, type Value } from '../values.ts';
import { copyInto, memberOf, setMember } from './members.ts';
import type { Node } from './parse.ts';
import type { Scope } from './scope.ts';

/** The name of a property, a member or a method. */
export function keyOf(key: Node, isComputed: boolean, scope: Scope): Value {
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  return key.type === 'Identifier' && !isComputed ? key.name : scope.evaluate(key);
}

export function namesIn(pattern: Node | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ObjectPattern':
      return pattern.properties.flatMap((part) => namesIn(part.type === 'Property' ? part.value : part));
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    case 'RestElement':
      return namesIn(pattern.argument);
    default:
      return [];
  }
}

function withDefault(value: Value, fallback: Node, scope: Scope): Value {
  const options = optionsOf(value);
  if (!options.some((option) => option === undefined || isUnknown(option))) return value;
  return oneOf([...options.filter((option) => option !== undefined), scope.evaluate(fallback)]);
}

function assignName(name: string, value: Value, scope: Scope): void {
  const cell = scope.find(name);
  if (cell) scope.machine.branches.assign(cell, value);
  else setMember(scope.machine, new External('globalThis'), name, value);
}

/** Binds the items of a list in order, as parameters and array patterns do. */
export function bindItems(patterns: readonly (Node | null)[], list: List, scope: Scope, kind?: string): void {
  for (const [index, pattern] of patterns.entries()) {
    if (pattern?.type === 'RestElement') {
      bind(pattern.argument, list.isExact ? new List(list.items.slice(index)) : list, scope, kind);
    } else if (pattern) bind(pattern, list.isExact ? list.items[index] : oneOf(list.items), scope, kind);
  }
}

/** Declares the names in a pattern, or without a `kind` assigns to them. */
export function bind(pattern: Node, value: Value, scope: Scope, kind?: string): void {
  const { machine } = scope;
  switch (pattern.type) {
    case 'Identifier':
      if (kind) scope.declare(pattern.name, value, kind);
      else assignName(pattern.name, value, scope);
      return;
    case 'MemberExpression':
      setMember(machine, scope.evaluate(pattern.object), keyOf(pattern.property, pattern.computed, scope), value);
      return;
    case 'AssignmentPattern':
      bind(pattern.left, withDefault(value, pattern.right, scope), scope, kind);
      return;
    case 'ArrayPattern':
      bindItems(pattern.elements, listOf(value), scope, kind);
      return;
    case 'ObjectPattern':
      for (const part of pattern.properties) {
        if (part.type === 'Property') {
          const key = keyOf(part.key, part.computed, scope);
          bind(part.value, memberOf(machine, value, key, scope.site(part)), scope, kind);
        } else {
          const rest = new Bag();
          copyInto(machine, rest, value);
          bind(part.argument, rest, scope, kind);
        }
      }
      return;
    case 'TSParameterProperty':
      bind(pattern.parameter, value, scope, kind);
      for (const name of namesIn(pattern.parameter))
        setMember(machine, scope.activation.self, name, scope.find(name)?.value);
      return;
    default:
      if ('expression' in pattern) bind(pattern.expression as Node, value, scope, kind);
  }
}

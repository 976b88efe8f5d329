import { derived, isKnown, OPAQUE, plainFrom } from '../../holes.ts';
import { Bag, concat, External, each, List, oneOf, optionsOf, taintOf, textOf, type Value } from '../values.ts';
import { Call } from './library/model.ts';
import { stringOf } from './library/strings.ts';
import { attributeOf, copyInto, externalNamed, globalOf, itemOf, setAttribute, setItem } from './members.ts';
import { Func, isTrue, type Scope } from './objects.ts';
import { binary, chained, itemsOf, sliced, unary } from './operators.ts';
import type { Node, NodeOf } from './syntax/nodes.ts';

function variable(name: string, scope: Scope): Value {
  const { machine, module } = scope;
  const cell = scope.find(name) ?? globalOf(module, name);
  if (cell) return cell.value;
  if (!isKnown(name)) return derived(name);
  const stars = module.stars.filter((star) => star instanceof External);
  const provider = stars.find((star) => machine.caller.isModelled(`${star.name}.${name}`));
  return externalNamed(machine, provider ? `${provider.name}.${name}` : name);
}

function unpack(targets: readonly Node[], value: Value, scope: Scope): void {
  const starAt = targets.findIndex(({ type }) => type === 'star');
  for (const [index, target] of targets.entries()) {
    const position = starAt !== -1 && index > starAt ? index - targets.length : index;
    const item = each(value, (option) =>
      index === starAt
        ? sliced(itemsOf(option), [index, index + 1 - targets.length || undefined])
        : itemOf(scope.machine, itemsOf(option), position),
    );
    bind(target.type === 'star' ? target.value : target, item, scope);
  }
}

export function bind(target: Node, value: Value, scope: Scope): void {
  const { machine } = scope;
  const of = (node: Node): Value => machine.evaluate(node, scope);
  if (target.type === 'name') scope.assign(target.name, value);
  else if (target.type === 'list') unpack(target.parts, value, scope);
  else if (target.type === 'attribute') setAttribute(machine, of(target.object), target.name, value);
  else if (target.type === 'index') setItem(machine, of(target.object), of(target.key), value);
  else if (target.type === 'slice') {
    for (const item of itemsOf(value).items) setItem(machine, of(target.object), OPAQUE, item);
  }
}

function listFrom(parts: readonly Node[], scope: Scope): List {
  const { machine } = scope;
  if (parts.every(({ type }) => type !== 'star')) return new List(parts.map((part) => machine.evaluate(part, scope)));
  return chained(
    parts.map((part) =>
      part.type === 'star' ? itemsOf(machine.evaluate(part.value, scope)) : new List([machine.evaluate(part, scope)]),
    ),
  );
}

function fill(dict: Bag, parts: readonly Node[], scope: Scope): Bag {
  const { machine } = scope;
  for (const part of parts) {
    if (part.type !== 'entry') continue;
    const value = machine.evaluate(part.value, scope);
    if (part.key) setItem(machine, dict, machine.evaluate(part.key, scope), value);
    else copyInto(machine, dict, value);
  }
  return dict;
}

export function callFrom(parts: readonly Node[], scope: Scope): Call {
  const positional = parts.filter(({ type }) => type !== 'entry');
  return new Call(scope.machine, listFrom(positional, scope), fill(new Bag(), parts, scope));
}

function comprehend({ element, clauses }: NodeOf<'comprehension'>, outer: Scope): Value {
  const { machine } = outer;
  const scope = outer.child();
  const [list, dict] = [new List([]), new Bag()];
  const from = (index: number): void => {
    const clause = clauses[index];
    if (!clause && element.type === 'entry') fill(dict, [element], scope);
    else if (!clause) list.items.push(machine.evaluate(element, scope));
    else if (clause.target) {
      const { items, isExact } = itemsOf(machine.evaluate(clause.value, scope));
      const rounds = [...machine.rounds(items)];
      list.isExact &&= isExact && rounds.length === items.length;
      for (const item of machine.rounds(rounds)) {
        bind(clause.target, item, scope);
        from(index + 1);
      }
    } else {
      const truth = isTrue(machine.evaluate(clause.value, scope));
      list.isExact &&= truth !== undefined;
      if (truth !== false) from(index + 1);
    }
  };
  from(0);
  list.isExact &&= !machine.isLow;
  return element.type === 'entry' ? dict : list;
}

function logical({ operator, left, right }: NodeOf<'binary' | 'update'>, scope: Scope): Value {
  const { machine } = scope;
  const options = optionsOf(machine.evaluate(left, scope));
  const stopsAt = operator === 'or';
  const results: Value[] = options.filter((option) => isTrue(option) !== !stopsAt);
  const goOn = (): void => void results.push(machine.evaluate(right, scope));
  if (results.length === 0) goOn();
  else if (options.some((option) => isTrue(option) !== stopsAt)) machine.branches.maybe(goOn);
  // What is false and not known is of no use, and `unknown and False` is false.
  return !stopsAt && isTrue(results.at(-1)) === false ? results.at(-1) : oneOf(results);
}

function conditional({ test, yes, no }: NodeOf<'conditional'>, scope: Scope): Value {
  const { machine } = scope;
  const truth = isTrue(machine.evaluate(test, scope));
  if (truth !== undefined) return machine.evaluate(truth ? yes : no, scope);
  const results: Value[] = [];
  machine.branches.either([yes, no].map((node) => () => results.push(machine.evaluate(node, scope))));
  return oneOf(results);
}

function update({ operator, left, right }: NodeOf<'binary' | 'update'>, scope: Scope): Value {
  const { machine } = scope;
  const [before, operand] = [machine.evaluate(left, scope), machine.evaluate(right, scope)];
  if (before instanceof List) machine.caller.callMethod(before, 'extend', new Call(machine, new List([operand])));
  else bind(left, binary(machine, operator, before, operand), scope);
  return null;
}

function giveUp(value: Node, scope: Scope): Value {
  const { activation } = scope;
  const { items } = listFrom([value], scope);
  const atYield = activation?.atYield;
  if (activation) activation.atYield = undefined;
  activation?.yields.push(...items);
  atYield?.(items[0] ?? null);
  return OPAQUE;
}

export function evaluate(node: Node, scope: Scope): Value {
  const { machine } = scope;
  const of = (inner: Node): Value => machine.evaluate(inner, scope);
  switch (node.type) {
    case 'constant':
      return node.value;
    case 'name':
      return variable(node.name, scope);
    case 'text':
      return node.parts.map((part) => stringOf(machine, of(part))).reduce(concat, '');
    case 'formatted':
      return plainFrom(textOf(stringOf(machine, of(node.value))));
    case 'list':
      return listFrom(node.parts, scope);
    case 'dict':
      return fill(new Bag(), node.parts, scope);
    case 'attribute':
      return attributeOf(machine, of(node.object), node.name);
    case 'index':
      return itemOf(machine, of(node.object), of(node.key));
    case 'slice': {
      const bounds = node.bounds.map((bound) => bound && of(bound));
      return each(of(node.object), (option) => sliced(option, bounds));
    }
    case 'call':
      if (node.callee.type !== 'attribute')
        return machine.caller.call(of(node.callee), callFrom(node.parts, scope).in(scope));
      return machine.caller.callMethod(of(node.callee.object), node.callee.name, callFrom(node.parts, scope));
    case 'comprehension':
      return comprehend(node, scope);
    case 'binary':
      if (node.operator === 'and' || node.operator === 'or') return logical(node, scope);
      return binary(machine, node.operator, of(node.left), of(node.right));
    case 'update':
      return update(node, scope);
    case 'unary':
      return unary(node.operator, of(node.value));
    case 'conditional':
      return conditional(node, scope);
    case 'lambda':
      return new Func('<lambda>', scope, node);
    case 'assign': {
      const value = of(node.value);
      for (const target of node.targets) bind(target, value, scope);
      return value;
    }
    case 'delete':
      for (const part of node.parts) if (part.type === 'index') bind(part, null, scope);
      return null;
    case 'yield':
      return giveUp(node.value, scope);
    default:
      return 'value' in node ? of(node.value) : taintOf(node.parts.map(of));
  }
}

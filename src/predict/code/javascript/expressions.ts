import { OPAQUE, PLAIN } from '../../holes.ts';
import { Bag, concat, External, List, listOf, oneOf, optionsOf, truthOf, type Value } from '../values.ts';
import { defineClass } from './classes.ts';
import { Closure } from './closure.ts';
import { externalNamed } from './library/index.ts';
import { safeRegExp } from './library/strings.ts';
import { copyInto, memberOf, setMember } from './members.ts';
import { binary, shortCircuits, unary } from './operators.ts';
import type * as Ast from './parse.ts';
import { bind, keyOf } from './patterns.ts';
import type { Scope } from './scope.ts';

const MAX_ITEMS = 4096;
/** What compilers wrap around `require`. Following their code would lose the names of a library's members. */
const INTEROP = /^_*(importStar|toESM|interopRequireWildcard|interopNamespace\w*)(\$?\d+)?$/;

function itemsOf(nodes: readonly (Ast.Node | null)[], scope: Scope): List {
  const list = new List([]);
  for (const node of nodes) {
    if (node?.type !== 'SpreadElement') list.items.push(scope.evaluate(node));
    else {
      const { items, isExact } = listOf(scope.evaluate(node.argument));
      const fits = list.items.length + items.length <= MAX_ITEMS;
      list.items.push(...(fits ? items : [OPAQUE]));
      list.isExact &&= isExact && fits;
    }
  }
  return list;
}

function object(node: Ast.ObjectExpression, scope: Scope): Bag {
  const bag = new Bag();
  for (const part of node.properties) {
    if (part.type === 'SpreadElement') copyInto(scope.machine, bag, scope.evaluate(part.argument));
    else if (part.kind !== 'set') {
      const [key, value] = [keyOf(part.key, part.computed, scope), scope.evaluate(part.value)];
      if (part.kind === 'get' && value instanceof Closure) value.isGetter = true;
      setMember(scope.machine, bag, key, value);
    }
  }
  return bag;
}

function logical(operator: string, left: Value, right: () => Value, scope: Scope): Value {
  const options = optionsOf(left);
  if (options.every((option) => shortCircuits(operator, option))) return left;
  const results: Value[] = options.filter((option) => shortCircuits(operator, option) !== false);
  if (results.length === 0) return right();
  // What `&&` lets through is falsy, so it holds nothing of the secret that it may have tested.
  if (operator === '&&') results.fill(false);
  scope.machine.branches.maybe(() => results.push(right()));
  return oneOf(results);
}

function conditional(node: Ast.ConditionalExpression, scope: Scope): Value {
  const truth = truthOf(scope.evaluate(node.test));
  if (truth !== undefined) return scope.evaluate(truth ? node.consequent : node.alternate);
  const results: Value[] = [];
  scope.machine.branches.either(
    [node.consequent, node.alternate].map((way) => () => results.push(scope.evaluate(way))),
  );
  return oneOf(results);
}

function assignment({ operator, left, right }: Ast.AssignmentExpression, scope: Scope): Value {
  const store = (value: Value): Value => {
    bind(left, value, scope);
    return value;
  };
  const inner = operator.slice(0, -1);
  if (inner === '') return store(scope.evaluate(right));
  if (!['||', '&&', '??'].includes(inner)) return store(binary(inner, scope.evaluate(left), scope.evaluate(right)));
  return logical(inner, scope.evaluate(left), () => store(scope.evaluate(right)), scope);
}

function call(callee: Ast.Node, args: () => Value[], node: Ast.Node, scope: Scope): Value {
  const { caller } = scope.machine;
  const site = scope.site(node);
  const { self } = scope.activation;
  if (callee.type === 'Super') return caller.initialize(scope.base, args(), site, self);
  if (callee.type !== 'MemberExpression') {
    const [target, values] = [scope.evaluate(callee), args()];
    const isInterop = callee.type === 'Identifier' && INTEROP.test(callee.name) && values[0] instanceof External;
    return isInterop ? values[0] : caller.call(target, values, site);
  }
  const [receiver, key] = [scope.evaluate(callee.object), keyOf(callee.property, callee.computed, scope)];
  if (callee.object.type === 'Super')
    return caller.call(memberOf(scope.machine, receiver, key, site), args(), site, self);
  return caller.callMethod(receiver, key, args(), site);
}

/** A tag gets the pieces of text, then the values between them. */
function tagArguments({ quasis, expressions }: Ast.TemplateLiteral, scope: Scope): Value[] {
  const pieces = new List(quasis.map(({ value }) => value.cooked ?? value.raw));
  pieces.define('raw', new List(quasis.map(({ value }) => value.raw)));
  return [pieces, ...expressions.map((part) => scope.evaluate(part))];
}

function template({ quasis, expressions }: Ast.TemplateLiteral, scope: Scope): Value {
  let text: Value = quasis[0]?.value.cooked;
  for (const [index, part] of expressions.entries())
    text = concat(concat(text, scope.evaluate(part)), quasis[index + 1]?.value.cooked);
  return text;
}

/** An element is taken to be rendered: its component runs, and its handlers may. */
function element({ openingElement, children }: Ast.JSXElement, scope: Scope): Value {
  const props = new Bag({ children: itemsOf(children, scope) });
  for (const part of openingElement.attributes) {
    if (part.type === 'JSXSpreadAttribute') copyInto(scope.machine, props, scope.evaluate(part.argument));
    else props.define(String(part.name.name), part.value ? scope.evaluate(part.value) : true);
  }
  const { name } = openingElement;
  const component = name.type === 'JSXIdentifier' && /^[A-Z]/.test(name.name) ? scope.find(name.name)?.value : OPAQUE;
  scope.machine.caller.call(component, [props], scope.site(openingElement));
  return OPAQUE;
}

function variable(name: string, scope: Scope): Value {
  const cell = scope.find(name);
  if (cell) return scope.machine.caller.read(cell);
  return name === 'undefined' ? undefined : externalNamed(scope.machine, name);
}

export function evaluate(node: Ast.Node, scope: Scope): Value {
  const { machine } = scope;
  switch (node.type) {
    case 'Literal':
      return 'regex' in node ? safeRegExp(node.regex.pattern, node.regex.flags) : 'bigint' in node ? PLAIN : node.value;
    case 'Identifier':
      return variable(node.name, scope);
    case 'TemplateLiteral':
      return template(node, scope);
    case 'ThisExpression':
      return scope.activation.self;
    case 'Super':
      return memberOf(machine, scope.base, 'prototype', scope.site(node));
    case 'MetaProperty':
      return node.meta.name === 'import' ? machine.loader.metaOf(scope.module) : OPAQUE;
    case 'ArrayExpression':
      return itemsOf(node.elements, scope);
    case 'ObjectExpression':
      return object(node, scope);
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return new Closure(node, scope);
    case 'ClassDeclaration':
    case 'ClassExpression':
      return defineClass(node, scope);
    case 'MemberExpression':
      return memberOf(
        machine,
        scope.evaluate(node.object),
        keyOf(node.property, node.computed, scope),
        scope.site(node),
      );
    case 'CallExpression':
      return call(node.callee, () => itemsOf(node.arguments, scope).items, node, scope);
    case 'TaggedTemplateExpression':
      return call(node.tag, () => tagArguments(node.quasi, scope), node, scope);
    case 'NewExpression':
      return machine.caller.construct(
        scope.evaluate(node.callee),
        itemsOf(node.arguments, scope).items,
        scope.site(node),
      );
    case 'ImportExpression':
      return machine.loader.import(scope.evaluate(node.source), scope.site(node));
    case 'AssignmentExpression':
      return assignment(node, scope);
    case 'UpdateExpression': {
      const before = scope.evaluate(node.argument);
      const after = typeof before === 'number' ? binary(node.operator.charAt(0), before, 1) : PLAIN;
      bind(node.argument, after, scope);
      return node.prefix ? after : before;
    }
    case 'UnaryExpression':
      if (node.operator === 'delete') bind(node.argument, undefined, scope);
      return node.operator === 'delete' || unary(node.operator, scope.evaluate(node.argument));
    case 'BinaryExpression':
      return binary(node.operator, scope.evaluate(node.left), scope.evaluate(node.right));
    case 'LogicalExpression':
      return logical(node.operator, scope.evaluate(node.left), () => scope.evaluate(node.right), scope);
    case 'ConditionalExpression':
      return conditional(node, scope);
    case 'SequenceExpression':
      return itemsOf(node.expressions, scope).items.at(-1);
    // A promise is modelled as the value that it settles to.
    case 'AwaitExpression':
      return scope.evaluate(node.argument);
    case 'YieldExpression':
      scope.activation.results.push(scope.evaluate(node.argument));
      return OPAQUE;
    case 'JSXElement':
      return element(node, scope);
    case 'JSXFragment':
      return itemsOf(node.children, scope);
    default:
      // Optional chains, casts and JSX braces only wrap an expression.
      return 'expression' in node && typeof node.expression === 'object' ? scope.evaluate(node.expression) : OPAQUE;
  }
}

import { Definition, External, List, Native, optionsOf, type Value } from '../values.ts';
import { callFrom } from './expressions.ts';
import { Call } from './library/model.ts';
import { Class, type Decorated, Func, type Scope } from './objects.ts';
import { type Block, bodyOf } from './syntax/outline.ts';

type RunBody = (block: Block, scope: Scope) => unknown;

/** A decorator from a library leaves the function as it is, and is kept for whoever calls it. */
function decorate(value: Value, made: Decorated, { start, end }: Block, scope: Scope): Value {
  const { machine, module } = scope;
  const node = machine.parse(module.text.slice(start + 1, end).trim());
  const callee = machine.evaluate(node.type === 'call' ? node.callee : node, scope);
  const call = callFrom(node.type === 'call' ? node.parts : [], scope);
  const external = optionsOf(callee).find((option) => option instanceof External && !(option instanceof Native));
  if (external instanceof External) {
    const mark = call.to(external);
    made.marks.push(mark);
    if (made instanceof Func) machine.registered.push({ mark, func: made });
    return value;
  }
  const decorator = node.type === 'call' ? machine.caller.call(callee, call) : callee;
  const result = machine.caller.call(decorator, new Call(machine, new List([value])));
  if (result instanceof Func && result !== made && !result.own('__wrapped__')) result.define('__wrapped__', made);
  // A wrapper that we lost track of most likely calls what it wraps.
  return result instanceof Func || result instanceof Native ? result : value;
}

function makeClass(name: string, header: string, block: Block, scope: Scope, runBody: RunBody): Class {
  const { machine } = scope;
  const { text } = scope.module;
  const node = header.includes('(') ? machine.parse(`_${header.slice(header.indexOf('('))}`) : undefined;
  const bases = node?.type === 'call' ? callFrom(node.parts, scope).args.flatMap(optionsOf) : [];
  const useful = bases.filter(
    (base) => base instanceof Definition || (base instanceof External && base.name !== 'object'),
  );
  const made = new Class(name, scope.child(), useful);
  made.scope.isLazy = true;
  made.load = () => {
    made.load = undefined;
    for (const { keyword, start, end } of bodyOf(text, block)) {
      const field = keyword === '' ? /^(\w+)\s*:/.exec(text.slice(start, end))?.[1] : undefined;
      if (field) made.fields.push(field);
    }
    machine.nested(() => void runBody(block, made.scope));
  };
  return made;
}

/** Binds a `def` or a `class`. Its body is not looked at until it is used. */
export function define(block: Block, scope: Scope, runBody: RunBody): void {
  const { machine, module } = scope;
  const header = module.text.slice(block.start, block.end);
  const name = /(?:def|class)[\s\\]+([^\s([]+)/.exec(header)?.[1] ?? '';
  const decorators = block.decorators ?? [];
  if (decorators.some(({ start, end }) => /\b(setter|deleter|overload)$/.test(module.text.slice(start, end)))) return;
  const make = (): Value => {
    machine.site = { module, node: block };
    const made =
      block.keyword === 'def' ? new Func(name, scope, block) : makeClass(name, header, block, scope, runBody);
    return decorators.reduceRight<Value>((value, decorator) => decorate(value, made, decorator, scope), made);
  };
  if (scope.isLazy) scope.assignLazily(name, make);
  else scope.assign(name, make());
}

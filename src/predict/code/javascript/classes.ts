import { Bag, optionsOf, type Value } from '../values.ts';
import { Closure } from './closure.ts';
import { setMember } from './members.ts';
import type { Class, PropertyDefinition } from './parse.ts';
import { keyOf } from './patterns.ts';
import type { Scope } from './scope.ts';
import { runBlock } from './statements.ts';

export function setFields(fields: readonly PropertyDefinition[], self: Value, outer: Scope): void {
  const scope = outer.child({ self, results: [] });
  for (const { key, computed, value } of fields) {
    if (value) setMember(scope.machine, self, keyOf(key, computed, scope), scope.evaluate(value));
  }
}

export function defineClass(node: Class, outer: Scope): Closure {
  const scope = outer.child();
  const { body } = node.body;
  [scope.base] = optionsOf(outer.evaluate(node.superClass));
  const methods = body.flatMap((member) => (member.type === 'MethodDefinition' && member.value.body ? member : []));
  const fields = body.filter((member): member is PropertyDefinition => member.type === 'PropertyDefinition');

  const made = new Closure(methods.find(({ kind }) => kind === 'constructor')?.value, scope);
  const [inherited] = optionsOf(scope.base instanceof Closure ? scope.base.prototype : scope.base);
  const prototype = new Bag({ constructor: made }, inherited);
  made.parent = scope.base;
  made.fields = fields.filter((field) => !field.static);
  made.define('prototype', prototype);
  if (node.id) scope.declare(node.id.name, made);

  for (const method of methods.filter(({ kind }) => kind === 'method' || kind === 'get')) {
    const closure = new Closure(method.value, scope);
    closure.isGetter = method.kind === 'get';
    setMember(scope.machine, method.static ? made : prototype, keyOf(method.key, method.computed, scope), closure);
  }
  setFields(
    fields.filter((field) => field.static),
    made,
    scope,
  );
  for (const member of body) {
    if (member.type === 'StaticBlock') runBlock(member.body, scope.child({ self: made, results: [] }));
  }
  return made;
}

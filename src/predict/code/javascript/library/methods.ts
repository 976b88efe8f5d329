import { OPAQUE } from '../../../holes.ts';
import { Bag, External, List, listOf, Native, textOf, type Value } from '../../values.ts';
import { Closure } from '../closure.ts';
import { callOnList } from './lists.ts';
import type { Call, Model } from './model.ts';
import { listenOnPort } from './network.ts';
import { callOnText, testRegExp } from './strings.ts';

const ON_FUNCTIONS: Readonly<Record<string, Model>> = {
  call: (call) => call.invoke(call.self, call.args.slice(1), call.args[0]),
  apply: (call) => call.invoke(call.self, call.args.length > 1 ? listOf(call.args[1]).items : [], call.args[0]),
  bind: ({ self: target, args: [self, ...bound] }) =>
    new Native<Call>('bound', (call) => call.invoke(target, [...bound, ...call.args], self), target),
};

/** A promise is modelled as its value, so any value has these. */
const ON_PROMISES: Readonly<Record<string, Model>> = {
  // biome-ignore lint/suspicious/noThenProperty: this table is never awaited
  then(call) {
    call.machine.caller.callBack(call.args[1], call.site);
    return call.args[0] ? call.invoke(call.args[0], [call.self]) : call.self;
  },
  catch(call) {
    call.callBack();
    return call.self;
  },
  finally(call) {
    call.invoke(call.args[0], []);
    return call.self;
  },
};

function defines(self: Value, method: string): boolean {
  return (
    self instanceof Bag && (self.cells.has(method) || (self.parent instanceof Bag && self.parent.cells.has(method)))
  );
}

/** Calls a method that the language gives to a value. Undefined when the value has a method of its own, or none. */
export function callBuiltInMethod(method: string, call: Call): { result: Value } | undefined {
  const { self } = call;
  if (defines(self, method)) return undefined;
  const from = (table: Readonly<Record<string, Model>>) =>
    Object.hasOwn(table, method) ? { result: table[method]?.(call) } : undefined;
  const shared =
    from(ON_PROMISES) ?? (self instanceof Closure || self instanceof External ? from(ON_FUNCTIONS) : undefined);
  if (shared) return shared;
  if (typeof self === 'string' && method === 'listen') return { result: listenOnPort(call) };
  if (typeof self === 'string') return { result: callOnText(self, method, call) };
  if (self instanceof List) return { result: callOnList(self, method, call) };
  if (self instanceof RegExp) return { result: method === 'test' ? testRegExp(self, call.args[0]) : OPAQUE };
  return method === 'toString' ? { result: textOf(self) } : undefined;
}

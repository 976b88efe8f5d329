import { List, type Value } from '../values.ts';
import { Call } from './library/model.ts';
import type { Machine } from './machine.ts';
import { attributeOf } from './members.ts';
import { Class, Instance, type Module } from './objects.ts';

function methodsOf(machine: Machine, type: Class): Value[] {
  type.load?.();
  const names = [...type.scope.cells.keys()].filter((name) => !name.startsWith('_'));
  return names.map((name) => attributeOf(machine, new Instance(type), name));
}

/** Calls the public functions and methods that a module defines, any of which the tool that loads it may call. */
export function runAsPlugin(machine: Machine, { scope, text }: Module): void {
  for (const [, name = ''] of text.matchAll(/^(?:async def|def|class)\s+([^\W_]\w*)/gm)) {
    const value = scope.cells.get(name)?.value;
    new Call(machine, new List(value instanceof Class ? methodsOf(machine, value) : [value])).unfollowed();
  }
}

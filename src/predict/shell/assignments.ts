import { numberIn } from './arithmetic.ts';
import type { Assignment } from './parse.ts';
import { isList, itemsOf, type Value } from './scope.ts';
import type { Shell } from './shell.ts';
import { expandFields, expandText } from './words.ts';

/** The value that an assignment gives its variable. */
export function assignedValue(shell: Shell, { name, value, index, append }: Assignment): Value {
  if (value.type === 'ArrayValue') {
    const items = expandFields(shell, value.elements).map((item) => item.replace(/^\[[^\]]*\]=/, ''));
    return append ? [...itemsOf(shell.get(name)), ...items] : items;
  }
  const text = expandText(shell, value);
  if (!index && !append) return text;
  const before = shell.get(name);
  const items = [...itemsOf(before)];
  const key = index ? expandText(shell, index) : '0';
  const position = shell.mayBeOn(` keys ${name}`) ? undefined : numberIn(shell, key);
  if (position === undefined || position > items.length || position < 0) {
    // Keys are not tracked: from here on, any subscript may give any item.
    shell.put(` keys ${name}`, 'on');
    return [...items, text];
  }
  items[position] = (append ? (items[position] ?? '') : '') + text;
  return index || isList(before) ? items : items[0];
}

export function runAssignment(shell: Shell, assignment: Assignment): void {
  const { guesses } = shell;
  const value = assignedValue(shell, assignment);
  shell.assign(assignment.name, [value], shell.guesses !== guesses);
}

/** Remembers what a name holds, to be put back when the running function returns. */
export function makeLocal(shell: Shell, name: string): void {
  const shadowed = shell.shadowed.at(-1);
  if (!shadowed || shadowed.has(name)) return;
  for (const key of [name, ` export ${name}`]) shadowed.set(key, shell.slotToRestore(key));
}

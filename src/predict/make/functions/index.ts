import { derived, isKnown } from '../../holes.ts';
import type { Make } from '../make.ts';
import { automaticScope } from '../variables.ts';
import { CONTROL_FUNCTIONS } from './control.ts';
import type { MakeFunction } from './function.ts';
import { TEXT_FUNCTIONS } from './text.ts';
import { WORLD_FUNCTIONS } from './world.ts';

/** Recursion over unknown text has no known end, so it is cut at this depth. */
const MAX_UNKNOWN_DEPTH = 60;

function call([first = '', ...args]: readonly string[], make: Make): string {
  const name = first.trim();
  const builtIn = functionNamed(name);
  if (builtIn) return builtIn.apply(args, make);
  if (!isKnown(name) || (make.depth > MAX_UNKNOWN_DEPTH && !args.every(isKnown))) {
    make.here().unknown('COMPUTED_CODE', `$(call ${name})`);
    return derived(name, ...args);
  }
  const variable = make.lookUp(name);
  if (!variable?.recursive) return variable?.text ?? '';
  const values = [name, ...args];
  // The further arguments of an outer call are hidden.
  while (make.lookUp(String(values.length))) values.push('');
  const scope = automaticScope(
    make.focus.scope,
    values.map((value, index) => [String(index), value]),
  );
  return make.within({ scope }, () => make.expand(variable.text));
}

export function functionNamed(name: string): MakeFunction | undefined {
  if (name === 'call') return { least: 1, most: Number.POSITIVE_INFINITY, apply: call };
  return [TEXT_FUNCTIONS, CONTROL_FUNCTIONS, WORLD_FUNCTIONS].find((table) => Object.hasOwn(table, name))?.[name];
}

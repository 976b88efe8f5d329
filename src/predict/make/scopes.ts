import { anyOf } from '../holes.ts';
import { evaluate, noteExport } from './assignments.ts';
import type { Make } from './make.ts';
import { stemOf } from './patterns.ts';
import type { Specific } from './rules.ts';
import { quoted } from './syntax.ts';
import { narrowed, type Scope, type Slot } from './variables.ts';

/** What a target adds to a variable is expanded with the recipe, even if the variable itself is simple. */
const asRecursive = (slot: Slot): Slot =>
  slot.map((old) => (old && !old.recursive ? { ...old, text: quoted(old.text), recursive: true } : old));

function scopeWith(make: Make, specifics: readonly Specific[]): Scope | undefined {
  if (specifics.length === 0) return make.focus.scope;
  const scope = { parent: make.focus.scope, slots: new Map<string, Slot>(), exports: new Map<string, boolean>() };
  return make.within({ scope }, () => {
    for (const { name, assignment, slot, isCertain } of specifics) {
      const before = (): Slot => make.choices.collect(() => make.lookUp(name));
      if (assignment.operator === '+=') scope.slots.set(name, asRecursive(before()));
      const after = slot ?? evaluate(make, name, assignment, 'target');
      scope.slots.set(name, isCertain ? after : narrowed([...after, ...before()]));
      noteExport(make, scope.exports, name, assignment);
    }
    return scope;
  });
}

/** The variables that a target's recipe sees, and those that its prerequisites inherit. */
export function scopesOf(make: Make, target: string): { own: Scope | undefined; inherited: Scope | undefined } {
  const { patternVariables, targetVariables } = make.rules;
  const patterns = [...patternVariables.keys()].filter((pattern) => stemOf(pattern, target));
  const specifics = [
    ...patterns.sort((a, b) => a.length - b.length).flatMap((pattern) => patternVariables.get(pattern) ?? []),
    ...(targetVariables.get(target) ?? []),
  ];
  const shared = specifics.filter(({ assignment }) => !assignment.modifiers.includes('private'));
  const own = scopeWith(make, specifics);
  return { own, inherited: shared.length === specifics.length ? own : scopeWith(make, shared) };
}

function exportedNames({ variables, rules, focus }: Make): Map<string, boolean> {
  const exportsAll = variables.exportsAll || rules.special.has('.EXPORT_ALL_VARIABLES');
  const scopes: Pick<Scope, 'slots' | 'exports'>[] = [];
  for (let scope = focus.scope; scope; scope = scope.parent) if (scope.exports) scopes.push(scope);
  const names = new Map<string, boolean>();
  for (const { slots, exports } of [variables, ...scopes.reverse()]) {
    for (const [name, slot] of exportsAll ? slots : []) {
      if (!names.has(name) && /^\w+$/.test(name) && slot.some((value) => value?.origin !== 'default'))
        names.set(name, true);
    }
    for (const [name, isExported] of exports ?? []) names.set(name, isExported);
  }
  return names;
}

/** How a recipe's environment differs from make's own. Null unsets. */
export function exportedValues(make: Make): Record<string, string | null> {
  const changes: [string, string | null][] = [];
  for (const [name, isExported] of exportedNames(make)) {
    const value = isExported ? anyOf(make.expansions(`$(${name})`)) : null;
    if (!make.isInEnvironment(name) || value !== make.here().env(name)) changes.push([name, value]);
  }
  return Object.fromEntries(changes);
}

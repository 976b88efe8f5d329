import { isKnown } from '../holes.ts';
import type { Make } from './make.ts';
import { outputOf } from './shell.ts';
import { findBare, quoted, splitKeyword } from './syntax.ts';
import { narrowed, type Slot, type Source, type Variable } from './variables.ts';

export interface Assignment {
  /** Not yet expanded, and neither is the value. */
  readonly name: string;
  /** `=`, `:=`, `::=`, `:::=`, `?=`, `+=`, `!=`, or `undefine`. */
  readonly operator: string;
  readonly value: string;
  /** Those of `export`, `unexport`, `override`, `private` and `define` that come before it. */
  readonly modifiers: readonly string[];
}

const PRECEDENCE: readonly Source[] = [
  'default',
  'environment',
  'file',
  'environment override',
  'command line',
  'override',
];
const MODIFIER = /^(export|unexport|override|private)$/;

function parsePlain(text: string): Omit<Assignment, 'modifiers'> | undefined {
  const at = findBare(text, ':=');
  if (at === -1) return undefined;
  const start = text[at] === '=' && /[+?!]/.test(text[at - 1] ?? '') ? at - 1 : at;
  const [operator] = /^(?::{0,3}|[+?!])=/.exec(text.slice(start, start + 4)) ?? [];
  const name = text.slice(0, start).trim();
  if (operator === undefined || findBare(name, ' \t') !== -1) return undefined;
  return { name, operator, value: text.slice(start + operator.length).trimStart() };
}

/** For `define`, the value is still to be read from the lines that follow. */
export function parseAssignment(line: string): Assignment | undefined {
  const modifiers: string[] = [];
  for (let text = line; ; ) {
    const plain = parsePlain(text);
    if (plain) return { ...plain, modifiers };
    const [keyword, rest] = splitKeyword(text);
    const bare = { name: rest.trim(), value: '', modifiers };
    if (keyword === 'undefine') return { ...bare, operator: keyword };
    if (keyword === 'define')
      return { ...bare, operator: '=', ...parsePlain(rest), modifiers: [...modifiers, keyword] };
    if (!MODIFIER.test(keyword) || modifiers.includes(keyword)) return undefined;
    modifiers.push(keyword);
    text = rest;
  }
}

function appended(make: Make, old: Variable, value: string, origin: Source): Variable {
  const added = old.recursive ? value : make.expand(value);
  if (added === '') return old;
  return { ...old, origin, text: old.text ? `${old.text} ${added}` : added };
}

function newValue(make: Make, name: string, { operator, value }: Assignment, origin: Source): Variable | undefined {
  if (operator === 'undefine') return undefined;
  if (operator === '!=') return { text: outputOf(make, make.expand(value)), recursive: true, origin };
  if (operator === ':::=') return { text: quoted(make.expand(value)), recursive: true, origin };
  if (operator.startsWith(':')) return { text: make.expand(value), recursive: false, origin };
  const old = operator === '=' ? undefined : make.lookUp(name);
  if (!old) return { text: value, recursive: true, origin };
  return operator === '?=' ? old : appended(make, old, value, origin);
}

/** Each definition that `name` may have after the assignment. One for a target hides even a global `override`. */
export function evaluate(make: Make, name: string, assignment: Assignment, from: Source | 'target'): Slot {
  const plainOrigin = from === 'target' ? 'file' : from;
  const origin = assignment.modifiers.includes('override') ? 'override' : plainOrigin;
  const held = make.options.environmentWins ? make.variables.get(name) : (make.variables.slots.get(name) ?? []);
  const outranks = (old: Variable | undefined): boolean =>
    old !== undefined &&
    !(from === 'target' && old.origin === 'override') &&
    PRECEDENCE.indexOf(old.origin) > PRECEDENCE.indexOf(origin);
  // An assignment that loses is still expanded, so its `$(shell)` runs.
  const values = make.choices.collect(() => newValue(make, name, assignment, origin));
  const kept = held.filter(outranks);
  return narrowed(kept.length > 0 && kept.length === held.length ? kept : [...values, ...kept]);
}

/** Notes whether recipes get the variable. One that came from the environment goes back into it. */
export function noteExport(make: Make, exports: Map<string, boolean>, name: string, { modifiers }: Assignment): void {
  if (modifiers.includes('unexport')) exports.set(name, false);
  else if (modifiers.includes('export')) exports.set(name, true);
  else if (name !== 'SHELL' && !make.variables.exports.has(name) && make.isInEnvironment(name)) exports.set(name, true);
}

/** The names that an assignment may be to. */
export function namesOf(make: Make, assignment: Assignment): string[] {
  const names = make.expansions(assignment.name).map((name) => name.trim());
  if (names.includes('')) make.malformed('a variable has no name');
  if (!names.every(isKnown)) make.here().unknown('COMPUTED_CODE', `the name of the variable ${assignment.name}`);
  return names;
}

/** Carries out an assignment to a global variable. */
export function assign(make: Make, assignment: Assignment, origin: Source = 'file'): void {
  const { variables } = make;
  const names = namesOf(make, assignment);
  for (const name of names) {
    const slot = evaluate(make, name, assignment, origin);
    variables.set(name, names.length === 1 ? slot : narrowed([...slot, ...variables.get(name)]));
    noteExport(make, variables.exports, name, assignment);
  }
}

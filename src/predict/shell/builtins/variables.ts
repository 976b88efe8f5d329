import { carries, derived, isKnown, OPAQUE, PLAIN } from '../../holes.ts';
import { environmentListing } from '../../printing.ts';
import { Arguments } from '../../tools/arguments.ts';
import { decimal, vetSubscript } from '../arithmetic.ts';
import { makeLocal } from '../assignments.ts';
import { countOf } from '../parameters.ts';
import type { Status } from '../paths.ts';
import { anyOf } from '../patterns.ts';
import { isDefinition, itemsOf, union, type Value } from '../scope.ts';
import { FUNCTIONS, type Shell } from '../shell.ts';
import type { Builtins, Call } from './builtin.ts';

const OPTIONS_TAKEN = ' options taken';

/** Sets a variable whose name arrived as an argument. */
export function assignNamed(shell: Shell, name: string, ...values: Value[]): void {
  vetSubscript(shell, name);
  if (/^\w+$/.test(name)) shell.assign(name, union([{ values }]).values);
}

/** Bash hands a function to its children as text in a variable, and so do we. */
function exportFunction(shell: Shell, name: string): void {
  const definition = shell.get(` function ${name}`);
  if (!isDefinition(definition)) return;
  const { body, script } = definition;
  shell.put(FUNCTIONS, `${shell.text(FUNCTIONS)}${name}() ${script.text.slice(body.pos, body.end)}\n`);
  shell.put(` export ${FUNCTIONS}`, 'on');
}

/** Assignments that are written out have been made by now, and arrive here as bare names. */
function declare({ shell, name, words, cx }: Call): true {
  const args = new Arguments(name, words, { stopsAtOperand: true });
  if (args.has('-f -F')) {
    if (name === 'export' || args.has('-x')) for (const operand of args.operands) exportFunction(shell, operand);
    return true;
  }
  if (args.operands.length === 0 && name !== 'local') cx().print(environmentListing(cx()));
  for (const operand of args.operands) {
    const [, variable = operand, value] = /^([^=]*)=(.*)$/s.exec(operand) ?? [];
    if (!isKnown(variable)) {
      if (!carries(variable, 'secret')) cx().unknown('SHELL_STATE', `variables that \`${name}\` computes`);
      continue;
    }
    if (args.has('-p')) cx().print(shell.text(variable));
    if (isLocal(name, words)) makeLocal(shell, variable);
    if (args.has('-A')) shell.put(` keys ${variable}`, 'on');
    if (args.has('-i')) vetSubscript(shell, value ?? shell.text(variable));
    if (args.has('-n') && name !== 'export') assignNamed(shell, variable, OPAQUE);
    else if (value !== undefined) assignNamed(shell, variable, value);
    if (name === 'export' || args.has('-x')) shell.export(variable);
  }
  return true;
}

export const isLocal = (builtin: string, words: readonly string[]): boolean =>
  /^(local|declare|typeset)$/.test(builtin) && !words.some((word) => /^-\w*g/.test(word));

function read({ shell, words, cx }: Call): undefined {
  const args = new Arguments('read', words, { values: '-a -d -i -n -N -p -t -u' });
  const { stdin } = shell.cx;
  // With no input there is still a terminal, and whatever a person types at it.
  const input = args.has('-u') || stdin === '' ? OPAQUE : stdin;
  const lines = input.replace(/[\n\0]$/, '').split(/[\n\0]/);
  const separators = cx().env('IFS') ?? shell.text('IFS');
  const separator = new RegExp(`${anyOf(separators)}+`);
  const names = args.operands.length > 0 ? args.operands : ['REPLY'];
  const rows = lines.map((line) =>
    names.length === 1 && !args.has('-a') ? [separators ? line.trim() : line] : line.trim().split(separator),
  );
  for (const [index, name] of names.entries()) {
    const field = (row: readonly string[]): string => {
      if (index >= row.length) return countOf(row) === PLAIN ? derived(...row) : '';
      return index < names.length - 1 ? (row[index] as string) : row.slice(index).join(separators[0]);
    };
    assignNamed(shell, name, ...rows.map(field));
  }
  for (const name of args.values('-a')) assignNamed(shell, name, ...rows);
  return undefined;
}

/** Gives the next option. While options remain, OPTIND only says that the walk has begun. */
function getopts({ shell, words: [letters = '', name = '', ...given] }: Call): Status {
  const words = given.length > 0 ? given : itemsOf(shell.get('@'));
  const values = (letters.match(/\w(?=:)/g) ?? []).map((letter) => `-${letter}`).join(' ');
  const { options, operands } = new Arguments('getopts', words, { values, stopsAtOperand: true });
  const taken = shell.text('OPTIND') === '1' ? 0 : decimal(shell.text(OPTIONS_TAKEN));
  if (taken === undefined || countOf(operands.slice(0, 1)) === PLAIN) {
    for (const variable of ['OPTIND', name]) assignNamed(shell, variable, PLAIN);
    assignNamed(shell, 'OPTARG', derived(...words));
    return undefined;
  }
  const option = options[taken];
  shell.put(OPTIONS_TAKEN, String(taken + 1));
  assignNamed(shell, 'OPTIND', String(words.length - operands.length + 1));
  if (!option) return false;
  assignNamed(shell, name, letters.includes(option.name.slice(1)) ? option.name.slice(1) : '?');
  assignNamed(shell, 'OPTARG', option.value);
  return true;
}

function set({ shell, words, cx }: Call): true {
  if (words.length === 0) cx().print(environmentListing(cx()));
  const pending = [...words];
  while (/^[-+]\w+$/.test(pending[0] ?? '')) {
    const word = pending.shift() as string;
    const named = word.endsWith('o') ? pending.shift() : undefined;
    const value = word.startsWith('-') ? 'on' : undefined;
    if (word.includes('e') || named === 'errexit') shell.put(' set e', value);
    if (word.includes('a') || named === 'allexport') shell.put(' set a', value);
  }
  if (pending.length > 0) shell.put('@', pending[0] === '--' ? pending.slice(1) : pending);
  return true;
}

export const variables: Builtins = {
  'export declare typeset local readonly': declare,
  read,
  getopts,
  set,

  unset({ shell, words }) {
    const args = new Arguments('unset', words, {});
    for (const name of args.operands) {
      if (args.has('-f')) shell.put(` function ${name}`, undefined);
      else {
        assignNamed(shell, name, undefined);
        shell.put(` export ${name}`, undefined);
      }
    }
    return true;
  },

  shift({ shell, words: [count = '1'] }) {
    const items = itemsOf(shell.get('@'));
    const by = decimal(count);
    if (items.length === 0) return undefined;
    shell.put('@', by === undefined || countOf(items.slice(0, by)) === PLAIN ? [derived(...items)] : items.slice(by));
    return undefined;
  },

  'mapfile readarray': ({ shell, words }) => {
    const { operands } = new Arguments('mapfile', words, { values: '-d -n -O -s -u -C -c' });
    assignNamed(shell, operands[0] ?? 'MAPFILE', shell.cx.stdin.split(/[\n\0]/).filter(Boolean));
    return true;
  },

  let({ shell, words }) {
    for (const word of words) {
      vetSubscript(shell, word);
      assignNamed(shell, /\w+/.exec(word)?.[0] ?? '', PLAIN);
    }
    return undefined;
  },
};

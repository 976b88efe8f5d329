import { shellQuoted } from '../../quoting.ts';
import {
  carries,
  derived,
  fill,
  isKnown,
  knownPrefix,
  knownSuffix,
  OPAQUE,
  PLAIN,
  plainFrom,
  UNSEEN,
} from '../holes.ts';
import { numberIn } from './arithmetic.ts';
import type { ParameterExpansionPart, ParameterOperation, Word } from './parse.ts';
import { type Piece, patternOf, regExpSource } from './patterns.ts';
import { itemsOf } from './scope.ts';
import { type Shell, STATUS, SUPPOSING } from './shell.ts';

export type Parameter = Pick<ParameterExpansionPart, 'parameter'> &
  Partial<Pick<ParameterExpansionPart, 'prefix' | 'index' | 'operation'>>;
type Expand = (word: Word) => Piece[];

/** Matching a pattern against every prefix is quadratic. */
const MAX_MATCHED_LENGTH = 2000;
const EITHER = ['set', undefined];

export const textOf = (pieces: readonly Piece[]): string => {
  const text = pieces.map(({ text, breaks }, index) => (breaks && index > 0 ? ` ${text}` : text)).join('');
  return pieces[0]?.doubtful && text.startsWith('/') ? OPAQUE + text : text;
};

/** A parameter's items: one for a string, and undefined when it is unset. */
function lookUp(shell: Shell, name: string, index: string | undefined): readonly string[] | undefined {
  if (name === '@' || name === '*') return itemsOf(shell.get('@'));
  if (name === '?') return [shell.text(STATUS) || PLAIN];
  if (name === 'BASH_SOURCE') return [shell.script.file?.path ?? ''];
  if (name === '#') return [countOf(itemsOf(shell.get('@')))];
  const isPositional = /^[1-9]\d*$/.test(name);
  const value = shell.get(isPositional ? '@' : name);
  if (value === undefined) return undefined;
  const items = itemsOf(value);
  if (index === '@' || index === '*') return items;
  const position = isPositional ? Number(name) - 1 : numberIn(shell, index ?? '0');
  const isAssociative = index !== undefined && shell.mayBeOn(` keys ${name}`);
  if (position === undefined || isAssociative) return [(shell.paths.pick(items) as string | undefined) ?? ''];
  const item = items.at(position) ?? (countOf(items) === PLAIN ? items.at(-1) : undefined);
  return item === undefined ? undefined : [item];
}

/** An item that is only a hole may stand for any number of items. */
export const countOf = (items: readonly string[]): string =>
  items.some((item) => item !== '' && fill(item, '') === '') ? PLAIN : String(items.length);

function trimmed(text: string, operator: string, pattern: string): string {
  const source = regExpSource(pattern);
  if (source === undefined || text.length > MAX_MATCHED_LENGTH) return derived(text);
  const whole = new RegExp(`^(?:${source})$`, 's');
  const fromStart = operator.startsWith('#');
  for (let step = 0; step <= text.length; step++) {
    const length = operator.length === 2 ? text.length - step : step;
    const at = fromStart ? length : text.length - length;
    if (whole.test(fromStart ? text.slice(0, at) : text.slice(at)))
      return fromStart ? text.slice(at) : text.slice(0, at);
  }
  return text;
}

function sliced<T extends string | readonly string[]>(whole: T, offset: number, length: number | undefined): T {
  const start = offset < 0 ? Math.max(0, whole.length + offset) : offset;
  return whole.slice(start, length === undefined || length < 0 ? length : start + length) as T;
}

function transformed(shell: Shell, text: string, operation: ParameterOperation, expand: Expand): string {
  switch (operation.type) {
    case 'Remove':
      return trimmed(text, operation.operator, patternOf(expand(operation.operand)));
    case 'Replace': {
      const { operator } = operation;
      const source = regExpSource(patternOf(expand(operation.pattern)));
      const replacement = textOf(expand(operation.replacement));
      if (source === undefined || text.length > MAX_MATCHED_LENGTH) return derived(text, replacement);
      const anchored = `${operator === '/#' ? '^' : ''}(?:${source})${operator === '/%' ? '$' : ''}`;
      return anchored === '(?:)'
        ? text
        : text.replace(new RegExp(anchored, operator === '//' ? 'gs' : 's'), () => replacement);
    }
    case 'CaseModification': {
      const count = operation.operator.length === 2 ? text.length : 1;
      const head = text.slice(0, count);
      return (operation.operator.startsWith('^') ? head.toUpperCase() : head.toLowerCase()) + text.slice(count);
    }
    case 'Transform':
      if (operation.operand.text === 'Q') return shellQuoted(text);
      if (operation.operand.text === 'P') shell.here().unknown('COMPUTED_CODE', 'a prompt expansion', true);
      return derived(text);
    default:
      return derived(text);
  }
}

function slice(
  shell: Shell,
  items: readonly string[],
  isList: boolean,
  bounds: readonly (string | undefined)[],
): readonly string[] {
  const [offset, length] = bounds.map((bound) =>
    bound === undefined ? undefined : numberIn(shell, bound.trim() || '0'),
  );
  const [text = ''] = items;
  if (offset === undefined || (bounds[1] !== undefined && length === undefined)) return [derived(...items)];
  if (isList) return sliced(items, offset, length);
  if (isKnown(text)) return [sliced(text, offset, length)];
  return [carries(text, 'opaque', 'unseen') ? derived(text) : plainFrom(text)];
}

/** Whether `${x:-y}` and its kin find a value. When a hole may be empty, both ways are followed. */
function hasValue(shell: Shell, items: readonly string[] | undefined, operator: string): boolean {
  if (items === undefined || items.length === 0) return false;
  const text = items.join(' ');
  if (!operator.startsWith(':') || knownPrefix(text) + knownSuffix(text) !== '') return true;
  return text !== '' && shell.paths.pick(EITHER) !== undefined;
}

function isDoubtful(shell: Shell, name: string): boolean {
  const { values, guessed } = shell.slotToRestore(name);
  return values.length > 1 || (guessed === true && shell.slot(SUPPOSING).values.every(Boolean));
}

export function expandParameter(shell: Shell, part: Parameter, role: Piece['role'], expand: Expand): Piece[] {
  const { prefix, operation } = part;
  const index = part.index && (/^[@*]$/.test(part.index.text) ? part.index.text : textOf(expand(part.index)));
  let name = part.parameter;
  if (prefix === '!') {
    if (index !== undefined || operation?.type === 'Names') return [{ text: PLAIN, role }];
    name = lookUp(shell, name, undefined)?.[0] ?? '';
    if (!/^\w+$/.test(name)) return [{ text: numberIn(shell, name)?.toString() ?? derived(name), role }];
  }
  const spread = /^[@*]$/.exec(index ?? name)?.[0];
  let items = lookUp(shell, name, index);
  if (prefix === '#')
    return [
      {
        text: spread ? countOf(items ?? []) : isKnown(items?.[0] ?? '') ? String(items?.[0]?.length ?? 0) : PLAIN,
        role,
      },
    ];

  if (operation?.type === 'Default') {
    const { operator, operand } = operation;
    if (hasValue(shell, items, operator) === operator.endsWith('+')) {
      // The script stops here unless the variable is set in a way that the hook cannot see.
      if (operator.endsWith('?')) return [{ text: UNSEEN, role }];
      const pieces = expand(operand).map((piece) => (role === 'quoted' ? { ...piece, role } : piece));
      if (operator.endsWith('=')) shell.assign(name, [textOf(pieces)], true);
      return pieces;
    }
    if (operator.endsWith('+')) return [];
  } else if (items === undefined && shell.inRequest && shell.slot(name).guessed && !shell.paths.scope.get(name)) {
    shell.here().unknown('SHELL_STATE', `$${name}`);
    items = [UNSEEN];
  }
  if (operation?.type === 'Slice') {
    const bounds = [operation.offset, operation.length].map((word) => word && textOf(expand(word)));
    items = slice(
      shell,
      spread === name ? [shell.text('0'), ...(items ?? [])] : (items ?? []),
      spread !== undefined,
      bounds,
    );
  } else if (operation && operation.type !== 'Default') {
    items = items?.map((item) => transformed(shell, item, operation, expand));
  }
  if (spread === '*' && role === 'quoted') return [{ text: (items ?? []).join(shell.text('IFS').slice(0, 1)), role }];
  if (spread) return (items ?? []).map((text, position) => ({ text, role, breaks: position > 0 }));
  const text = items?.[0] ?? '';
  return [{ text, role, doubtful: text === '' && isDoubtful(shell, name) }];
}

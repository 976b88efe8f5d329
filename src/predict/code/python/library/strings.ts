import { derived, isKnown, knownPrefix, knownSuffix, OPAQUE, PLAIN, plainFrom } from '../../../holes.ts';
import { isEnvironment, shown } from '../../environment.ts';
import { bounded, concat, each, isUnknown, List, type Single, taintOf, textOf, type Value } from '../../values.ts';
import type { Machine } from '../machine.ts';
import { Instance, isDict } from '../objects.ts';
import type { Call } from './model.ts';

const MAX_PARTS = 20_000;
const MAX_REPLACED_LENGTH = 1024 * 1024;

/** What `str` gives. An object's text is its class's business, and seldom shows all that it holds. */
export function stringOf(machine: Machine, value: Value): Value {
  return each(value, (option) => {
    if (option instanceof Instance) return OPAQUE;
    if (typeof option === 'boolean') return option ? 'True' : 'False';
    return isEnvironment(option) ? shown(machine.here, option) : textOf(option);
  });
}

/** Fills in the fields of a format. `pattern` has one group, which holds a field. */
function filled(format: string, pattern: RegExp, field: (text: string) => Value): Value {
  const pieces = format.split(pattern).map((piece, index) => (index % 2 === 0 ? piece : field(piece)));
  return pieces.reduce(concat, '');
}

export function percentFormatted(machine: Machine, format: string, values: Single): Value {
  const pending = values instanceof List ? [...values.items] : [values];
  return filled(format, /(%(?:\(\w+\))?[-+ #\d.*]*[a-zA-Z%])/, (field) => {
    if (field === '%%') return '%';
    const key = /\((\w+)\)/.exec(field)?.[1];
    const text = stringOf(machine, key && isDict(values) ? values.own(key) : pending.shift());
    return /[%)][sd]$/.test(field) ? text : plainFrom(textOf(text));
  });
}

function formatted(format: string, call: Call): Value {
  let position = 0;
  return filled(format, /(\{\{|\}\}|\{[^{}]*\})/, (field) => {
    if (field === '{{' || field === '}}') return field[0];
    const [, key = '', rest = ''] = /^\{(\w*)(.*)\}$/s.exec(field) ?? [];
    const text = stringOf(call.machine, call.arg(key === '' ? position++ : Number(key), key));
    return rest === '' ? text : (rest.startsWith(':') ? plainFrom : derived)(textOf(text));
  });
}

function stripped(text: string, call: Call, sides: readonly ('start' | 'end')[]): string {
  const characters = call.args.length > 0 ? call.text(0) : ' \t\n\r';
  let [start, end] = [0, text.length];
  while (sides.includes('start') && start < end && characters.includes(text.charAt(start))) start++;
  while (sides.includes('end') && start < end && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

export function dedented(text: string): string {
  const margins = text.match(/^[ \t]*(?=\S)/gm) ?? [];
  const width = margins.reduce((least, margin) => Math.min(least, margin.length), text.length);
  return text.replace(/^[ \t]+/gm, (margin) => margin.slice(width));
}

function split(text: string, call: Call, fromEnd: boolean): Value {
  const [separator, most] = [call.arg(0, 'sep'), call.arg(1, 'maxsplit')];
  const glue = separator === undefined ? ' ' : textOf(separator);
  const parts = separator === undefined ? text.split(/\s+/).filter(Boolean) : text.split(glue);
  if (isUnknown(text) || !isKnown(glue) || parts.length > MAX_PARTS) return new List([like(text)], false);
  if (typeof most !== 'number' || most < 0 || most >= parts.length) return new List(parts, isKnown(text));
  const at = fromEnd ? parts.length - most : most;
  const [head, tail] = [parts.slice(0, at), parts.slice(at)];
  return new List(fromEnd ? [head.join(glue), ...tail] : [...head, tail.join(glue)], isKnown(text));
}

function replaced(text: string, call: Call): Value {
  const [from, to, most] = [call.text(0), call.text(1), call.args[2]];
  if (isUnknown(text) || !isKnown(from) || from === '') return like(text, to);
  const parts = text.split(from);
  if (parts.length * to.length > MAX_REPLACED_LENGTH || text.length > MAX_REPLACED_LENGTH) return derived(text, to);
  const rest = typeof most === 'number' ? parts.splice(most + 1) : [];
  return [parts.join(to), ...rest].join(from);
}

function joinedWith(separator: string, { machine, args: [list] }: Call): Value {
  return each(list, (option) => {
    if (!(option instanceof List)) return taintOf([option]);
    const text = option.items.map((item) => textOf(stringOf(machine, item))).join(separator);
    return option.isExact ? bounded(text) : separator === ' ' ? text : like(text);
  });
}

/** Some other text made from these. A name stays a name. */
const like = (...texts: readonly string[]): string =>
  texts.every((text) => isKnown(text) || text === PLAIN) && texts[0] === PLAIN ? PLAIN : derived(...texts);

function hasAffix(text: string, known: string, { args: [affix] }: Call, test: 'startsWith' | 'endsWith'): Value {
  const affixes = (affix instanceof List ? affix.items : [affix]).map(textOf);
  if (affixes.some((one) => isKnown(one) && known[test](one))) return true;
  return isKnown(text + affixes.join('')) ? false : PLAIN;
}

const positionOf = (text: string, call: Call, search: 'indexOf' | 'lastIndexOf'): Value => {
  const [, from] = call.args;
  const isComputable = isKnown(text + call.text(0)) && (from === undefined || typeof from === 'number');
  return isComputable ? text[search](call.text(0), from) : PLAIN;
};

const METHODS: Readonly<Record<string, (text: string, call: Call) => Value>> = {
  format: formatted,
  join: joinedWith,
  replace: replaced,
  split: (text, call) => split(text, call, false),
  rsplit: (text, call) => split(text, call, true),
  splitlines(text, call) {
    const lines = text.match(/.*\n|.+/g) ?? [];
    if (!isKnown(text) || lines.length > MAX_PARTS) return new List([derived(text)], false);
    return new List(call.arg(0, 'keepends') ? lines : lines.map((line) => line.replace(/\n$/, '')));
  },
  strip: (text, call) => stripped(text, call, ['start', 'end']),
  lstrip: (text, call) => stripped(text, call, ['start']),
  rstrip: (text, call) => stripped(text, call, ['end']),
  lower: (text) => text.toLowerCase(),
  upper: (text) => text.toUpperCase(),
  encode: (text) => text,
  decode: (text) => text,
  startswith: (text, call) => hasAffix(text, knownPrefix(text), call, 'startsWith'),
  endswith: (text, call) => hasAffix(text, knownSuffix(text), call, 'endsWith'),
  removeprefix: (text, call) => (text.startsWith(call.text(0)) ? text.slice(call.text(0).length) : text),
  removesuffix: (text, call) => (text.endsWith(call.text(0)) ? text.slice(0, text.length - call.text(0).length) : text),
  index: (text, call) => positionOf(text, call, 'indexOf'),
  find: (text, call) => positionOf(text, call, 'indexOf'),
  rindex: (text, call) => positionOf(text, call, 'lastIndexOf'),
  rfind: (text, call) => positionOf(text, call, 'lastIndexOf'),
  count: () => PLAIN,
  strftime: () => PLAIN,
  isoformat: () => PLAIN,
  hexdigest: () => PLAIN,
};

/** A method of a text, or of a value of unknown type such as a response. */
export function callOnText(text: string, name: string, call: Call): Value {
  if (Object.hasOwn(METHODS, name)) return METHODS[name]?.(text, call);
  call.unfollowed();
  return name.startsWith('is') ? PLAIN : like(text);
}

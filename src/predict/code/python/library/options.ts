import { isKnown, OPAQUE, PLAIN } from '../../../holes.ts';
import { Arguments } from '../../../tools/arguments.ts';
import { Bag, List, textOf, type Value } from '../../values.ts';
import { isTrue } from '../objects.ts';
import type { Call } from './model.ts';

/** An option or an operand, as argparse, click and typer declare them. */
export interface Declared {
  readonly name: string;
  /** Empty for an operand. */
  readonly flags: readonly string[];
  readonly fallback: Value;
  /** Set for an option without a value: what giving it stores. */
  readonly stores?: Value;
  readonly isList?: boolean;
}

const STORED: Readonly<Record<string, Value>> = {
  store_true: true,
  store_false: false,
  count: PLAIN,
  store_const: OPAQUE,
};

/** Reads `add_argument(…)`, `click.option(…)` or `click.argument(…)`. */
export function declaredBy(call: Call): Declared {
  const words = call.args.map(textOf).flatMap((word) => word.split('/', 1));
  const flags = words.filter((word) => word.startsWith('-'));
  const own =
    words.find((word) => !word.startsWith('-')) ?? flags.find((flag) => flag.startsWith('--')) ?? flags[0] ?? '';
  const action = isTrue(call.keyword('is_flag')) ? 'store_true' : textOf(call.keyword('action') ?? '');
  const stores = isKnown(action) ? STORED[action] : OPAQUE;
  const count = call.keyword('nargs');
  const isList = (count !== undefined && count !== '?') || action === 'append' || call.keyword('multiple') === true;
  const unset = typeof stores === 'boolean' ? !stores : null;
  const name = textOf(call.keyword('dest') ?? own.replace(/^-+/, '').replaceAll('-', '_'));
  return { name, flags, stores, isList, fallback: call.keyword('default') ?? unset };
}

/** What a command line gives each declared name, and the words from the first of `commands` on. */
export function parseWords(
  declared: readonly Declared[],
  all: readonly string[],
  commands: readonly string[],
): { values: Bag; rest: string[] } {
  const at = all.findIndex((word) => commands.includes(word));
  const words = at === -1 ? all : all.slice(0, at);
  const valued = declared.flatMap(({ flags, stores }) => (stores === undefined ? flags : []));
  const args = new Arguments('', words, { values: valued.join(' ') });
  const values = new Bag();
  for (const { name, flags, fallback, stores, isList } of declared) {
    const given = flags.length > 0 ? args.values(flags.join(' ')) : args.operands.splice(0, isList ? Infinity : 1);
    if (stores !== undefined && args.has(flags.join(' '))) values.define(name, stores);
    else if (given.length > 0) values.define(name, isList ? new List(given) : given.at(-1));
    else if (!values.cells.has(name))
      values.define(name, fallback ?? (isList && flags.length === 0 ? new List([]) : null));
  }
  return { values, rest: at === -1 ? [] : all.slice(at) };
}

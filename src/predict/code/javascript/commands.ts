import type { Context } from '../../context.ts';
import { Bag, List, optionsOf, type Value } from '../values.ts';
import { Closure } from './closure.ts';
import { loadQuietly } from './index.ts';

const MAX_DEPTH = 4;

export interface Command {
  readonly key: string;
  readonly text: string;
  /** A function made it from the words that it was given. */
  readonly isComputed: boolean;
}

/**
 * The commands in a file that exports a table of them. An entry is text, a function of `wordsFor` its key, or a list of
 * these. A file that exports a function has that one entry, under `*`.
 */
export function readCommandTable(cx: Context, path: string, wordsFor: (key: string) => readonly string[]): Command[] {
  const { exported, call } = loadQuietly(cx, path);
  const commandsIn = (key: string, value: Value, isComputed: boolean, depth = 0): Command[] =>
    (depth > MAX_DEPTH ? [] : optionsOf(value)).flatMap((option) => {
      if (option instanceof Closure) return commandsIn(key, call(option, [new List(wordsFor(key))]), true, depth + 1);
      if (option instanceof List) return option.items.flatMap((item) => commandsIn(key, item, isComputed, depth + 1));
      return typeof option === 'string' ? [{ key, text: option, isComputed }] : [];
    });
  return optionsOf(exported).flatMap((table) => {
    if (table instanceof Closure) return commandsIn('*', table, true);
    return table instanceof Bag ? [...table.cells].flatMap(([key, { value }]) => commandsIn(key, value, false)) : [];
  });
}

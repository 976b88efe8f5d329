import type { Context } from '../context.ts';
import { readDotenv } from '../dotenv.ts';
import { environmentListing } from '../printing.ts';
import type { Reader } from './reader.ts';
import { Bag, inheritsFrom, isNullish, taintOf, textOf, type Value } from './values.ts';

export const isEnvironment = (value: Value): boolean => inheritsFrom(value, 'environment');

/** What the code changed in the environment, or gave in its place. */
export function changedVariables(env: Bag): Record<string, string | null> {
  return Object.fromEntries(
    Array.from(env.cells, ([name, { value }]) => [name, isNullish(value) ? null : textOf(value)]),
  );
}

/** A value as text that leaves the process. The environment's secrets count as read only now. */
export const shown = (cx: Context, value: Value): string =>
  isEnvironment(value) ? environmentListing(cx) + taintOf([value]) : textOf(value);

/** Loading is not setting: the variables are the project's own, and a child that inherits them is no news. */
export function loadDotenv(reader: Reader, cx: Context, paths: readonly string[] = ['.env'], overrides = false): Bag {
  const parsed = new Bag();
  for (const [name, value] of paths.flatMap((path) => Object.entries(readDotenv(cx, path)))) {
    parsed.define(name, value);
    if (overrides || cx.env(name) === undefined) reader.loaded[name] = value;
  }
  return parsed;
}

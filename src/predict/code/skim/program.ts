import type { Context } from '../../context.ts';
import { lineFinder } from '../../lines.ts';
import type { SourceFile } from '../../sources.ts';
import { type Lexicon, type Token, tokenize } from './tokens.ts';

/** Characters skimmed in one prediction. Past this, files are still bound but not looked into. */
const MAX_SKIMMED = 1.5 * 1024 * 1024;

export interface Listing {
  readonly tokens: readonly Token[];
  /** The context one step further along, at this token's line. */
  step(cx: Context, token: Token): Context;
}

/** A function, or the expression of a constant. */
export interface Routine {
  readonly name: string;
  readonly parameters: readonly string[];
  /** The last parameter takes all remaining arguments. */
  readonly isVariadic?: boolean;
  readonly body: readonly Token[];
  readonly unit: Unit;
}

/** What the names in one file mean. Paths are joined with dots, and a method's name starts with one. */
export interface Unit {
  readonly listing: Listing;
  routine(path: string): Routine | undefined;
  constant(path: string): Routine | undefined;
}

export function listingOf(cx: Context, { path, text }: SourceFile, language: Lexicon): Listing {
  const listings = cx.memo(`listing ${path}`, () => new Map<string, Listing>());
  const known = listings.get(text);
  if (known) return known;
  const skimmed = cx.memo('skimmed', () => ({ characters: 0 }));
  skimmed.characters += text.length;
  const isTooMuch = skimmed.characters > MAX_SKIMMED;
  if (isTooMuch) cx.unknown('PROJECT_CODE', 'more source files than are skimmed');
  let lineOf: ((offset: number) => number) | undefined;
  const listing: Listing = {
    tokens: isTooMuch ? [] : tokenize(text, language),
    step(outer, { offset }) {
      lineOf ??= lineFinder(text);
      const [shown = ''] = text.slice(offset, offset + 400).split(/\r?\n/, 1);
      return outer.at({ source: path, line: lineOf(offset), text: shown, mechanism: 'script' });
    },
  };
  listings.set(text, listing);
  return listing;
}

/** A group is a pair of brackets. Its text is the opening one. */
export interface Token {
  readonly kind: 'word' | 'string' | 'mark' | 'group';
  readonly text: string;
  readonly quote?: string;
  readonly offset: number;
  readonly inner: readonly Token[];
}

/** Deeper brackets are left as marks, which bounds the recursion of every reader. */
const MAX_NESTING = 40;
const NOTHING: readonly Token[] = [];
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r' };

export interface Lexicon {
  readonly pattern: RegExp;
  /** The quotes between which a backslash is only a backslash. */
  readonly rawQuotes: string;
}

/** Comments and words are as in C unless they are given. */
export function lexicon(
  strings: RegExp,
  { comments = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/, words = /[\p{L}\w$]+/u, rawQuotes = '`' } = {},
): Lexicon {
  const named = `(?<comment>${comments.source})|(?<string>${strings.source})|(?<word>${words.source})`;
  return { pattern: new RegExp(`${named}|::|=>|->|[:=!<>+]=|\\.\\.\\.?|\\S`, 'gu'), rawQuotes };
}

function stringToken(literal: string, offset: number, rawQuotes: string): Token {
  const [opening = '', raw, quote = ''] = /^b?(r)?(#*(?:(["'`])\3\3(?=[\s\S]{3})|["'`]))/.exec(literal) ?? [];
  const body = literal.slice(opening.length, -quote.length).replaceAll('\r\n', '\n');
  const isRaw = raw || rawQuotes.includes(quote.charAt(0));
  const text = isRaw ? body : body.replace(/\\\n\s*|\\(.)/g, (_, escaped = '') => ESCAPES[escaped] ?? escaped);
  return { kind: 'string', text, quote, offset, inner: NOTHING };
}

/** Never fails: a stray bracket is a mark, and an open one ends with the text. */
export function tokenize(source: string, { pattern, rawQuotes }: Lexicon): Token[] {
  const top: Token[] = [];
  const open = [top];
  for (const { 0: text, index: offset, groups } of source.matchAll(pattern)) {
    const list = open.at(-1) as Token[];
    if (groups?.string) list.push(stringToken(text, offset, rawQuotes));
    else if (groups?.word) list.push({ kind: 'word', text, offset, inner: NOTHING });
    else if ('([{'.includes(text) && open.length < MAX_NESTING) {
      const inner: Token[] = [];
      list.push({ kind: 'group', text, offset, inner });
      open.push(inner);
    } else if (')]}'.includes(text) && open.length > 1) open.pop();
    else if (!groups?.comment) list.push({ kind: 'mark', text, offset, inner: NOTHING });
  }
  return top;
}

/** Whether a token is this word, mark or bracket, and not a string that looks like it. */
export const is = (token: Token | undefined, text: string): boolean => token?.text === text && token.kind !== 'string';

export function split(tokens: readonly Token[], separator = ','): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (is(token, separator)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts.filter((part) => part.length > 0);
}

export const flatten = (tokens: readonly Token[]): Token[] =>
  tokens.flatMap((token) => [token, ...flatten(token.inner)]);

const LOOKAHEAD = 120;

/** The position of the next of these tokens, if one is near. Looking no further keeps reading linear. */
export function nextOf(tokens: readonly Token[], from: number, ...texts: readonly string[]): number | undefined {
  for (let at = from; at < Math.min(tokens.length, from + LOOKAHEAD); at++) {
    if (texts.some((text) => is(tokens[at], text))) return at;
  }
  return undefined;
}

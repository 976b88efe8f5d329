/** A logical line, or one of the statements that semicolons separate on it. */
export interface Line {
  readonly start: number;
  /** After its last token. */
  readonly end: number;
  /** Where scanning goes on. */
  readonly next: number;
  /** The colon outside brackets that ends it, or else the first one, or -1. */
  readonly colon: number;
  /** Set only for what no version of Python accepts. */
  readonly error: string | undefined;
}

const [NEWLINE, SPACE, DOUBLE_QUOTE, HASH, QUOTE, COLON, SEMICOLON, EQUALS, BACKSLASH] = [
  10, 32, 34, 35, 39, 58, 59, 61, 92,
];
const UNTERMINATED = -1;
const MAX_FIELD_NESTING = 150;

const isOpening = (code: number): boolean => code === 40 || code === 91 || code === 123;
const isClosing = (code: number): boolean => code === 41 || code === 93 || code === 125;

export function endOfLine(text: string, from: number): number {
  const at = text.indexOf('\n', from);
  return at === -1 ? text.length : at;
}

/** The end of a `{field}` in an f-string, which since Python 3.12 may hold any quotes, comments and line breaks. */
function endOfField(text: string, open: number, nesting: number): number {
  let [depth, inFormat] = [0, false];
  if (nesting > MAX_FIELD_NESTING) return UNTERMINATED;
  for (let at = open + 1; at > 0 && at < text.length; at++) {
    const char = text[at] as string;
    if (char === '}' && depth === 0) return at + 1;
    if (inFormat) at = char === '{' ? endOfField(text, at, nesting + 1) - 1 : at;
    else if (char === '"' || char === "'") at = endOfString(text, at, nesting + 1) - 1;
    else if (char === '#') at = endOfLine(text, at);
    else if (char === ':' && depth === 0) inFormat = true;
    else if ('([{'.includes(char)) depth++;
    else if (')]}'.includes(char)) depth--;
  }
  return UNTERMINATED;
}

/** The offset after the string whose opening quote is at `open`. */
export function endOfString(text: string, open: number, nesting = 0): number {
  const quote = text.charCodeAt(open);
  const triple = quote === QUOTE ? "'''" : '"""';
  const isLong = text.startsWith(triple, open);
  const hasPrefix = text.charCodeAt(open - 1) > 64;
  const hasFields = hasPrefix && /(^|\W)(r?[ft]|[ft]r)$/i.test(text.slice(Math.max(open - 3, 0), open));
  for (let at = open + (isLong ? 3 : 1); at > 0 && at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote && (!isLong || text.startsWith(triple, at))) return at + (isLong ? 3 : 1);
    if (code === NEWLINE && !isLong) break;
    if (code === BACKSLASH && text[at + 1] !== '{') at++;
    else if (hasFields && text[at] === '{') at = text[at + 1] === '{' ? at + 1 : endOfField(text, at, nesting) - 1;
  }
  return UNTERMINATED;
}

/** Finds where the line that starts here ends, by its strings and brackets alone. */
export function scanLine(text: string, start: number, stopsAtSemicolon: boolean): Line {
  let [at, end, depth, colon] = [start, start, 0, -1];
  let error: string | undefined;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= SPACE) {
      if (code === NEWLINE && depth <= 0) break;
    } else if (code === HASH) at = endOfLine(text, at) - 1;
    else if (code === BACKSLASH) at++;
    else if (code === SEMICOLON && depth <= 0 && stopsAtSemicolon) break;
    else {
      if (code === QUOTE || code === DOUBLE_QUOTE) {
        const after = endOfString(text, at);
        // Going on after an unclosed string would take quadratic time, and make no sense of the rest.
        if (after === UNTERMINATED) return { start, end, next: text.length, colon, error: 'a string is not closed' };
        at = after - 1;
      } else if (isOpening(code)) depth++;
      else if (isClosing(code) && --depth < 0) error = 'a bracket closes nothing';
      else if (code === COLON && depth === 0 && colon === -1 && text.charCodeAt(at + 1) !== EQUALS) colon = at;
      end = at + 1;
    }
  }
  if (depth > 0) error = 'a bracket is not closed';
  return { start, end, next: at + 1, colon: text.charCodeAt(end - 1) === COLON ? end - 1 : colon, error };
}

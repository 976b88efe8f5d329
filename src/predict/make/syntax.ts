/** One line of a makefile, with the lines that continue it. */
export interface Line {
  readonly text: string;
  readonly number: number;
}

/** Whether the character at this offset follows an odd number of backslashes. */
function isEscaped(text: string, at: number): boolean {
  let start = at;
  while (text[start - 1] === '\\') start--;
  return (at - start) % 2 === 1;
}

export function* logicalLines(text: string): Generator<Line, void> {
  let parts: string[] = [];
  for (const [index, part] of `${text}\n`.split(/\r?\n/).entries()) {
    parts.push(part);
    if (isEscaped(part, part.length)) continue;
    yield { text: parts.join('\n'), number: index + 2 - parts.length };
    parts = [];
  }
}

/** Outside a recipe, a continuation and the space around it are one space. */
export function joinContinuations(text: string): string {
  const parts = text.split('\\\n');
  const last = parts.length - 1;
  if (last === 0) return text;
  const middle = parts.slice(1, last).flatMap((part) => part.trim() || []);
  return [parts[0]?.trimEnd(), ...middle, parts[last]?.trimStart()].join(' ');
}

/** The first of `wanted` that is outside nested brackets of one kind, or -1. */
export function findOutside(text: string, wanted: string, from: number, open: string): number {
  const close = open === '(' ? ')' : '}';
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    const character = text[at];
    if (depth === 0 && character === wanted) return at;
    if (character === open) depth++;
    else if (character === close) depth--;
  }
  return -1;
}

/** The last offset of the reference that starts with the `$` at `start`, or -1 if it is not closed. */
export function referenceEnd(text: string, start: number): number {
  const open = text[start + 1];
  if (open !== '(' && open !== '{') return start + 1;
  return findOutside(text, open === '(' ? ')' : '}', start + 2, open);
}

/** The first of these characters that is neither escaped nor inside a reference, or -1. */
export function findBare(text: string, characters: string): number {
  for (let at = 0; at < text.length; at++) {
    const character = text[at] as string;
    if (character === '$') at = referenceEnd(text, at);
    else if (characters.includes(character) && !isEscaped(text, at)) return at;
    if (at === -1) break;
  }
  return -1;
}

/** The text before and after the first bare `character`. */
export function splitAtBare(text: string, character: string): [string, string?] {
  const at = findBare(text, character);
  return at === -1 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}

export const withoutComment = (text: string): string =>
  text.includes('#') ? splitAtBare(text, '#')[0].replaceAll('\\#', '#') : text;

export const wordsOf = (text: string): string[] => text.match(/[^ \t-\r]+/g) ?? [];

/** As `wordsOf`, where a backslash keeps a space or a colon inside a word. */
export const escapedWords = (text: string): string[] =>
  (text.match(/(?:\\[ :\\]|[^ \t-\r])+/g) ?? []).map((word) => word.replace(/\\([ :\\])/g, '$1'));

/** The first word, and what follows it. */
export function splitKeyword(text: string): [string, string] {
  const [all = '', keyword = ''] = /^\s*(\S*)\s*/.exec(text) ?? [];
  return [keyword, text.slice(all.length)];
}

/** Text that expands to exactly `text`. */
export const quoted = (text: string): string => text.split('$').join('$$');

import { PLAIN } from '../holes.ts';

const MAX_RANGE = 100;

function range(body: string): string[] | undefined {
  const [, from, to = '', step = '1'] = /^(-?\d+|[a-zA-Z])\.\.(-?\d+|[a-zA-Z])(?:\.\.-?([1-9]\d*))?$/.exec(body) ?? [];
  if (from === undefined) return undefined;
  const isLetters = !/\d/.test(from);
  const [first, last] = isLetters ? [from.charCodeAt(0), to.charCodeAt(0)] : [Number(from), Number(to)];
  const length = Math.floor(Math.abs(last - first) / Number(step)) + 1;
  if (!(length <= MAX_RANGE)) return [PLAIN];
  const width = /^0\d/.test(from) || /^0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  return Array.from({ length }, (_, index) => {
    const value = first + Math.sign(last - first) * index * Number(step);
    return isLetters ? String.fromCharCode(value) : String(value).padStart(width, '0');
  });
}

/** The source text of each alternative in `{a,b}` or `{1..3}`. Undefined for braces that bash leaves alone. */
export function braceAlternatives(text: string): string[] | undefined {
  const body = text.slice(1, -1);
  const alternatives: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of body.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|[{}(),]/gs)) {
    if (token === '{' || token === '(') depth++;
    else if (token === '}' || token === ')') depth--;
    else if (token === ',' && depth === 0) {
      alternatives.push(body.slice(start, index));
      start = index + 1;
    }
  }
  return alternatives.length > 0 ? [...alternatives, body.slice(start)] : range(body);
}

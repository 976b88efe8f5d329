import { withEscapes } from '../../../printing.ts';

export interface Token {
  /** Empty for a string or a regular expression, so that neither is taken for syntax. */
  readonly text: string;
  /** The value of a string. */
  readonly literal?: string;
  readonly offset: number;
}

const TOKEN = /[ \t\r]+|\\\n|#.*|"(?:\\[\s\S]|[^"\\\n])*"|[\w.]+|>>|\|[|&]|&&|\+\+|--|[-+*/%^<>=!]=|[\s\S]/y;
const REGEXP = /\/(?:\\.|\[\^?\]?(?:\[:\w+:\]|[^\]\n])*\]|[^/\\\n])*\//y;

/** After a value a slash divides. Anywhere else it starts a regular expression. */
const endsValue = (token: Token | undefined): boolean =>
  token !== undefined &&
  /^([\w.]*|[)\]]|\+\+|--)$/.test(token.text) &&
  !/^(print|printf|return|case)$/.test(token.text);

function matchAt(pattern: RegExp, program: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(program)?.[0];
}

export function tokensOf(program: string): Token[] {
  const tokens: Token[] = [];
  for (let offset = 0; offset < program.length; ) {
    const regExp = endsValue(tokens.at(-1)) ? undefined : matchAt(REGEXP, program, offset);
    const text = regExp ?? (matchAt(TOKEN, program, offset) as string);
    const isContinued = text === '\n' && /^(,|&&|\|\|)$/.test(tokens.at(-1)?.text ?? '');
    if (regExp) tokens.push({ text: '', offset });
    else if (/^"./s.test(text)) tokens.push({ text: '', literal: withEscapes(text.slice(1, -1)), offset });
    else if (!isContinued && !/^([ \t\r#]|\\\n)/.test(text)) tokens.push({ text, offset });
    offset += text.length;
  }
  return tokens;
}

/** The index of the first token that fits `stop` outside any brackets, or of the bracket that encloses `start`. */
export function scan(tokens: readonly Token[], start: number, stop: RegExp, step: 1 | -1 = 1): number {
  let [at, depth] = [start, 0];
  for (; tokens[at]; at += step) {
    const { text } = tokens[at] as Token;
    if (depth === 0 && stop.test(text)) break;
    if (text === '(' || text === '[') depth += step;
    if (text === ')' || text === ']') depth -= step;
    if (depth < 0) break;
  }
  return at;
}

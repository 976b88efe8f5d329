import { flatten, is, nextOf, type Token } from './tokens.ts';

interface Arm {
  readonly pattern: readonly Token[];
  readonly body: Token[];
}

/** The arms of a Rust `match`, or the cases of a Go `switch`. */
function armsOf(tokens: readonly Token[]): Arm[] {
  const arms: Arm[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const previous = tokens[at - 1];
    const isCase = is(tokens[at], 'case') || (is(tokens[at], 'default') && is(tokens[at + 1], ':'));
    const mayStart = !previous || is(previous, ',') || is(previous, '{');
    const end = isCase ? nextOf(tokens, at, ':') : mayStart ? nextOf(tokens, at, '=>', ',') : undefined;
    if (end === undefined || is(tokens[end], ',')) arms.at(-1)?.body.push(tokens[at] as Token);
    else {
      arms.push({ pattern: tokens.slice(at, end), body: [] });
      at = end;
    }
  }
  return arms;
}

const asCommand = ({ kind, text }: Token): string | undefined => {
  if (kind === 'string') return text;
  return /^[A-Z]/.test(text) ? text.replace(/\B[A-Z]/g, '-$&').toLowerCase() : undefined;
};

/** A program picks its subcommand by name. Where an arm names one of its arguments, the other arms are not taken. */
export function takenArms(tokens: readonly Token[], words: readonly string[]): readonly Token[] {
  if (words.length === 0) return tokens;
  const names = (token: Token): boolean => words.includes(asCommand(token) ?? '-');
  const taken = armsOf(tokens).filter(({ pattern }) => flatten(pattern).some(names));
  return taken.length > 0 ? taken.flatMap(({ body }) => body) : tokens;
}

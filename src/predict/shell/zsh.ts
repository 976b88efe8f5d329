import type { ParsedScript } from 'unbash';

/** Each repair parses the text again, so there is a limit. */
const MAX_REPAIRS = 50;
const MAY_BE_ZSH = /[^\s$(<>]\((?!\))|\/\(|\bfor \w+ +\(|[&>]!|&\||\$\w+:[htreAa]/;

const PLAIN_QUALIFIERS =
  /^(?:[oO][nLlamcdN]|[amcL][Mwhmskg]?[-+]?\d+|\[[-\d,]+\]|Y\d+|[-^,./@=p*%rwxAIERWXsStUGFNDMTn])*(?::[htreAa])*$/;
const RUNS_CODE = /^[^|'"]*(e[^\w\s|]|\+[A-Za-z_])/;
const QUOTED = String.raw`"(?:\\.|[^"\\])*"|'[^']*'|\\.`;
const IN_PARENTHESES = String.raw`\(((?:${QUOTED}|\([^()]*\)|[^()"'\\])*)\)`;

interface Node {
  readonly type?: string;
  readonly text?: string;
  readonly pos: number;
  readonly end: number;
  /** A script has this when its positions index some other text. */
  readonly source?: string;
  readonly errors?: readonly { readonly pos: number }[];
}

function* nodesIn(value: unknown): Generator<Node> {
  if (typeof value !== 'object' || value === null || (value as Node).source !== undefined) return;
  yield value as Node;
  // The parser fills in a word's parts on first use, and lists them only in its JSON form.
  for (const child of Object.values((value as { toJSON?(): object }).toJSON?.() ?? value)) yield* nodesIn(child);
}

/** Glob qualifiers, as an extended glob that bash can parse and that zsh-words.ts knows. */
function marked(qualifiers: string): string | undefined {
  if (PLAIN_QUALIFIERS.test(qualifiers)) return `@(#q${qualifiers})`;
  return RUNS_CODE.test(qualifiers) ? '@(#qe)' : undefined;
}

/** What follows `for name (words)`: a usual body, one in braces, or a single command. */
function loopBody(rest: string): string {
  if (/^[\s;]*do\s/.test(rest)) return rest.replace(/^[ ;]*/, '; ');
  const braced = new RegExp(String.raw`^\s*\{\s((?:${QUOTED}|\$\{[^}]*\}|[^}"'\\])*?)[\s;]*\}`);
  const single = new RegExp(`^[\\s;]*((?:${QUOTED}|${IN_PARENTHESES}|[^;\\n()"'\\\\])+)`);
  return rest.replace(braced.test(rest) ? braced : single, '; do $1; done');
}

/** The text with the zsh form at a syntax error put into bash's words, if it is one. */
function repairedError(text: string, reportedAt: number): string | undefined {
  // In the head of a loop, the parser has already taken the parenthesis.
  const at = text[reportedAt - 1] === '(' ? reportedAt - 1 : reportedAt;
  const [before, after] = [text.slice(0, at), text.slice(at)];
  if (after.startsWith('|') && before.endsWith('&')) return before + after.slice(1);
  const [group, inner = ''] = new RegExp(`^ *${IN_PARENTHESES}`).exec(after) ?? [];
  if (group === undefined) return undefined;
  const rest = after.slice(group.length);
  if (/\bfor \w+ *$/.test(before)) return `${before} in ${inner}${loopBody(rest)}`;
  if (/\s=$/.test(before)) return `${before.slice(0, -1)}<${after}`;
  if (/\s$/.test(before)) return undefined;
  const replacement = marked(inner) ?? (inner.includes('|') ? `@${group}` : undefined);
  return replacement && before + replacement + rest;
}

/** The same for a form that bash parses, but takes to mean something else. */
function repairedNode(text: string, { type, pos, end, text: own = '' }: Node): string | undefined {
  const [before, after] = [text.slice(0, pos), text.slice(end)];
  if (type === 'Redirect' && /^[\d&]?>>?!/.test(text.slice(pos, end))) return before + text.slice(pos).replace('!', '');
  if (type === 'Statement' && text.startsWith('!', pos) && /[^&]&$/.test(before)) return before + text.slice(pos + 1);
  if (type === 'SimpleExpansion') {
    const [modifiers] = /^(:[htreAa])+\b/.exec(after) ?? [];
    return modifiers && `${before}\${${own.slice(1)}${modifiers}}${after.slice(modifiers.length)}`;
  }
  const qualifiers = type === 'ExtendedGlob' && /^[*?]/.test(own) ? marked(own.slice(2, -1)) : undefined;
  return qualifiers && before + own.slice(0, 1) + qualifiers + after;
}

function repaired(text: string, tree: ParsedScript): string | undefined {
  for (const node of nodesIn(tree)) {
    const [error] = node.errors ?? [];
    const result = (error && repairedError(text, error.pos)) ?? repairedNode(text, node);
    if (result !== undefined) return result;
  }
  return undefined;
}

/**
 * Puts the zsh forms that people type into bash's words, on the same lines. The parser says where they are, so quoted
 * text and heredocs are never touched. Whatever is left over stays a syntax error.
 */
export function fromZsh(source: string, parse: (text: string) => ParsedScript): string {
  let text = source;
  for (let count = 0; count < MAX_REPAIRS && MAY_BE_ZSH.test(text); count++) {
    const next = repaired(text, parse(text));
    if (next === undefined) break;
    text = next;
  }
  return text;
}

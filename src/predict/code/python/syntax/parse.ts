import type { Tree } from '@lezer/common';
import { Converter } from './convert.ts';
import { endOfString } from './lines.ts';
import type { Node } from './nodes.ts';

export interface Parsed {
  readonly node: Node;
  /** If not, the parser gave up on some part, which may well be valid. */
  readonly isWhole: boolean;
}

function parseTree(text: string): { tree: Tree; isWhole: boolean } {
  const { parser } = require('@lezer/python') as typeof import('@lezer/python');
  const tree = parser.parse(text);
  const cursor = tree.cursor();
  while (!cursor.type.isError) if (!cursor.next()) return { tree, isWhole: true };
  return { tree, isWhole: false };
}

/** Rewrites what lies outside strings and comments. */
function outsideStrings(text: string, rewrite: (code: string) => string): string {
  const marks = /#.*|['"]/g;
  let [result, from] = ['', 0];
  for (let found = marks.exec(text); found; found = marks.exec(text)) {
    if (!found[0].startsWith('#')) marks.lastIndex = Math.max(endOfString(text, found.index), found.index + 1);
    result += rewrite(text.slice(from, found.index)) + text.slice(found.index, marks.lastIndex);
    from = marks.lastIndex;
  }
  return result + rewrite(text.slice(from));
}

/** Valid forms that the grammar lacks: `1.`, a bare `yield`, `/` among a lambda's parameters, `print[…]`. */
const respelled = (code: string): string =>
  code
    .replace(/\b(\d+\.)(?![\w.])|\b(\d+\.)(?=[ejEJ])/g, '$1$20')
    .replace(/\byield(?=\s*(\)|$))/g, 'yield None')
    .replace(/,\s*\/(?=\s*[,:])/g, '')
    .replace(/\bprint\b(?!\s*\()/g, 'print_');

/** Parses one simple statement, or a `def` with an empty body. */
export function parseStatement(given: string): Parsed {
  if (/^[a-z_]\w*$/.test(given) && given !== 'yield' && given !== 'return' && given !== 'raise') {
    return { node: { type: 'name', name: given }, isWhole: true };
  }
  let text = given;
  let { tree, isWhole } = parseTree(text);
  if (!isWhole) {
    text = outsideStrings(given, respelled);
    if (text !== given) ({ tree, isWhole } = parseTree(text));
  }
  return { node: new Converter(text).convert(tree.topNode.firstChild), isWhole };
}

/** The grammar allows only a name after `as`. As the disused operator `<>` it takes any target, in brackets or not. */
export const withItemsAsExpression = (header: string): string =>
  outsideStrings(header, (code) => code.replace(/\bas\b/g, '<>'));

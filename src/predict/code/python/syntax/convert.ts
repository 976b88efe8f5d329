import type { SyntaxNode } from '@lezer/common';
import { withEscapes } from '../../../printing.ts';
import { type Clause, constant, type Node, type Parameter, UNKNOWN } from './nodes.ts';

type Tokens = readonly SyntaxNode[];

const MAX_DEPTH = 80;
const BRACKETS = /^[()[\]{}]$/;

function childrenOf(node: SyntaxNode | undefined): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) {
    if (!child.type.isError && child.name !== 'Comment' && !BRACKETS.test(child.name)) children.push(child);
  }
  return children;
}

function splitAt(tokens: Tokens, name: string): SyntaxNode[][] {
  const groups: SyntaxNode[][] = [[]];
  for (const token of tokens) {
    if (token.name === name) groups.push([]);
    else groups.at(-1)?.push(token);
  }
  return groups;
}

const groupsOf = (tokens: Tokens): SyntaxNode[][] => splitAt(tokens, ',').filter((group) => group.length > 0);

/** Turns the parser's flat runs of tokens into nodes. */
export class Converter {
  readonly #text: string;
  #depth = 0;

  constructor(text: string) {
    this.#text = text;
  }

  convert(node: SyntaxNode | null | undefined): Node {
    if (!node || this.#depth > MAX_DEPTH) return UNKNOWN;
    this.#depth++;
    const converted = this.#statement(node.name, childrenOf(node)) ?? this.#expression(node);
    this.#depth--;
    return converted;
  }

  #source(node: SyntaxNode | undefined): string {
    return node ? this.#text.slice(node.from, node.to) : '';
  }

  #statement(name: string, tokens: Tokens): Node | undefined {
    if (name === 'ExpressionStatement') return this.#sequence(tokens);
    if (name === 'ReturnStatement') return { type: 'return', value: this.#sequence(tokens.slice(1)) };
    if (name === 'RaiseStatement') return { type: 'raise', value: this.convert(tokens[1]) };
    if (name === 'AssertStatement') return this.convert(tokens[1]);
    if (name === 'DeleteStatement') return { type: 'delete', parts: this.#items(tokens.slice(1)) };
    if (name === 'FunctionDefinition') return this.#lambda(tokens, UNKNOWN);
    if (name === 'UpdateStatement') {
      const [left, right] = [this.convert(tokens[0]), this.#sequence(tokens.slice(2))];
      return { type: 'update', operator: this.#source(tokens[1]).slice(0, -1), left, right };
    }
    if (name !== 'AssignStatement' && name !== 'NamedExpression') return undefined;
    const unannotated = tokens.filter((token) => token.name !== 'TypeDef');
    const sides = splitAt(unannotated, 'AssignOp').map((side) => this.#sequence(side));
    return sides.length > 1 ? { type: 'assign', targets: sides.slice(0, -1), value: sides.at(-1) as Node } : UNKNOWN;
  }

  #expression(node: SyntaxNode): Node {
    const tokens = childrenOf(node);
    const part = (index: number): Node => this.convert(tokens.at(index));
    switch (node.name) {
      case 'VariableName':
        return { type: 'name', name: this.#source(node) };
      case 'Number':
        return constant(Number(this.#source(node).replaceAll('_', '')));
      case 'Boolean':
        return constant(this.#source(node) === 'True');
      case 'None':
        return constant(null);
      case 'String':
      case 'FormatString':
        return this.#string(node, tokens);
      case 'ContinuedString':
        return { type: 'text', parts: tokens.map((token) => this.convert(token)) };
      case 'ParenthesizedExpression':
        return this.#sequence(tokens);
      case 'AwaitExpression':
        return part(1);
      case 'TupleExpression':
      case 'ArrayExpression':
      case 'SetExpression':
        return { type: 'list', parts: this.#items(tokens) };
      case 'DictionaryExpression':
        return { type: 'dict', parts: this.#items(tokens) };
      case 'CallExpression':
        return { type: 'call', callee: part(0), parts: this.#arguments(childrenOf(tokens[1])) };
      case 'MemberExpression':
        return this.#member(part(0), tokens.at(-1));
      case 'BinaryExpression': {
        const words = tokens.slice(1, -1).map((token) => this.#source(token));
        return { type: 'binary', operator: words.join(' '), left: part(0), right: part(-1) };
      }
      case 'UnaryExpression':
        return { type: 'unary', operator: this.#source(tokens[0]), value: part(1) };
      case 'ConditionalExpression':
        return { type: 'conditional', yes: part(0), test: part(2), no: part(4) };
      case 'LambdaExpression':
        return this.#lambda(tokens, part(-1));
      case 'YieldStatement':
      case 'YieldExpression':
        if (tokens[1]?.name === 'from') return { type: 'yield', value: { type: 'star', value: part(2) } };
        return { type: 'yield', value: this.#sequence(tokens.slice(1)) };
      default:
        return node.name.includes('Comprehension') ? this.#comprehension(tokens) : UNKNOWN;
    }
  }

  #item(tokens: Tokens): Node {
    const [first, second] = [this.#source(tokens[0]), this.#source(tokens[1])];
    const value = this.convert(tokens.at(-1));
    if (tokens.length === 1) return value;
    if (first === '*' || first === '**') return { type: first === '*' ? 'star' : 'entry', value };
    if (second === ':=') return { type: 'assign', targets: [{ type: 'name', name: first }], value };
    return { type: 'entry', key: second === '=' ? constant(first) : this.convert(tokens[0]), value };
  }

  #items(tokens: Tokens): Node[] {
    return groupsOf(tokens).map((group) => this.#item(group));
  }

  /** One expression, or a tuple without brackets. */
  #sequence(tokens: Tokens): Node {
    const parts = this.#items(tokens);
    return tokens.some(({ name }) => name === ',') ? { type: 'list', parts } : (parts[0] ?? constant(null));
  }

  #arguments(tokens: Tokens): Node[] {
    return tokens.some(({ name }) => name === 'for') ? [this.#comprehension(tokens)] : this.#items(tokens);
  }

  #member(object: Node, last: SyntaxNode | undefined): Node {
    if (last?.name === 'PropertyName') return { type: 'attribute', object, name: this.#source(last) };
    const tokens = childrenOf(last);
    if (tokens.length > 1 || tokens[0]?.name !== 'Slice') return { type: 'index', object, key: this.#sequence(tokens) };
    const bounds = splitAt(childrenOf(tokens[0]), ':').map(([bound]) => bound && this.convert(bound));
    return { type: 'slice', object, bounds };
  }

  #comprehension(tokens: Tokens): Node {
    const plain = tokens.filter(({ name }) => name !== 'async');
    const [head = [], ...loops] = splitAt(plain, 'for');
    const clauses = loops.flatMap((loop): Clause[] => {
      const [source = [], ...tests] = splitAt(loop, 'if');
      const [target = [], value = []] = splitAt(source, 'in');
      const conditions = tests.map((test) => ({ value: this.#sequence(test) }));
      return [{ target: this.#sequence(target), value: this.#sequence(value) }, ...conditions];
    });
    return { type: 'comprehension', element: this.#item(head), clauses };
  }

  #lambda(tokens: Tokens, body: Node): Node {
    const list = tokens.find(({ name }) => name === 'ParamList');
    const parameters = groupsOf(childrenOf(list)).flatMap((group): Parameter[] => {
      const [head = [], tail] = splitAt(group, 'AssignOp');
      const name = this.#source(head.find((token) => token.name === 'VariableName'));
      const stars = /^\**/.exec(this.#source(head[0]))?.[0] ?? '';
      return name || stars ? [{ name, stars, fallback: tail && this.convert(tail[0]) }] : [];
    });
    return { type: 'lambda', parameters, body };
  }

  #string(node: SyntaxNode, tokens: Tokens): Node {
    const [opening = '', prefix = '', quotes = ''] = /^(\w*)('''|"""|.)/.exec(this.#source(node)) ?? [];
    const literal = (from: number, to: number): Node => {
      const raw = this.#text.slice(from, to);
      const text = /r/i.test(prefix) ? raw : withEscapes(raw, { "'": "'", '\n': '' });
      return constant(node.name === 'String' ? text : text.replace(/([{}])\1/g, '$1'));
    };
    const parts: Node[] = [];
    let from = node.from + opening.length;
    for (const field of tokens.filter(({ name }) => name === 'FormatReplacement')) {
      const inner = childrenOf(field);
      const value = this.convert(inner[0]);
      const hasFormat = inner.some(({ name }) => name === 'FormatSpec');
      parts.push(literal(from, field.from), hasFormat ? { type: 'formatted', value } : value);
      from = field.to;
    }
    const rest = literal(from, node.to - quotes.length);
    return parts.length === 0 ? rest : { type: 'text', parts: [...parts, rest] };
  }
}

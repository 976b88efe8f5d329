import type { Context } from '../../../context.ts';
import { anyOf, derived, PLAIN } from '../../../holes.ts';
import { environmentListing, formatted } from '../../../printing.ts';
import { printTo } from '../streams.ts';
import { scan, type Token, tokensOf } from './tokens.ts';

const STATEMENT_END = /^[;\n}]$/;
const EXPRESSION_END = /^([;\n{},<>?:=]|[<>=!]=|&&|\|\||\|&?)$/;

export interface Surroundings {
  /** A hole that stands for a record or a field. */
  readonly field: string;
  /** Variables set on the command line. */
  readonly given: ReadonlyMap<string, string>;
  /** The context of the code at an offset. */
  at(offset: number): Context;
}

/** Finds where an awk program reaches outside itself. It works out strings, and takes every branch. */
export class AwkProgram {
  readonly #tokens: readonly Token[];
  readonly #around: Surroundings;
  readonly #variables = new Map<string, string>();
  /** What it takes in besides its input. Any of it may be printed. */
  gathered = '';

  constructor(text: string, around: Surroundings) {
    this.#tokens = tokensOf(text);
    this.#around = around;
    for (const [name, value] of around.given) this.#variables.set(name, value);
  }

  follow(): void {
    for (const [index, { text, offset }] of this.#tokens.entries()) {
      const next = this.#tokens[index + 1]?.text;
      if (text === 'ENVIRON') this.gathered += this.#environment(index);
      else if (text === 'system' && next === '(') this.#around.at(offset).shell(this.#valueFrom(index + 2));
      else if (text === 'getline') this.#getline(index, this.#around.at(offset));
      else if (text === 'print' || text === 'printf') this.#print(index, offset);
      else if (next === '=' && /^[a-z_]\w*$/i.test(text)) this.#assign(text, this.#valueFrom(index + 2));
    }
  }

  #assign(name: string, value: string): void {
    this.#variables.set(name, anyOf([this.#variables.get(name) || value, value]));
  }

  #environment(index: number): string {
    const [name, cx] = [this.#tokens[index + 2]?.literal, this.#around.at(this.#tokens[index]?.offset ?? 0)];
    return name !== undefined && this.#tokens[index + 3]?.text === ']' ? (cx.env(name) ?? '') : environmentListing(cx);
  }

  #getline(index: number, cx: Context): void {
    const variable = /^\w+$/.exec(this.#tokens[index + 1]?.text ?? '')?.[0];
    const after = index + (variable ? 2 : 1);
    let line = this.#around.field;
    if (/^\|&?$/.test(this.#tokens[index - 1]?.text ?? '')) {
      const command = this.#value(scan(this.#tokens, index - 2, EXPRESSION_END, -1) + 1, index - 1);
      line = cx.capture((inner) => inner.shell(command));
    } else if (this.#tokens[after]?.text === '<') line = cx.read(this.#valueFrom(after + 1));
    if (variable) this.#assign(variable, derived(line));
    this.gathered += line;
  }

  /** `>` redirects only in a print statement, outside brackets. */
  #print(index: number, offset: number): void {
    const at = scan(this.#tokens, index + 1, /^([;\n}]|>>?|\|&?)$/);
    const operator = this.#tokens[at]?.text ?? '';
    if (!/^[>|]/.test(operator)) return;
    const cx = this.#around.at(offset);
    const values = at === index + 1 ? [this.#around.field] : this.#list(index + 1, at);
    const content = this.#tokens[index]?.text === 'printf' ? formatted(values) : `${values.join(' ')}\n`;
    const target = this.#value(at + 1, scan(this.#tokens, at + 1, STATEMENT_END));
    const socket = /^\/inet[46]?\/\w+\/\w+\/([^/]+)\/(.+)/.exec(target);
    if (socket) cx.connect(`${socket[1]}:${socket[2]}`);
    else if (operator.startsWith('|')) cx.with({ stdin: content }).shell(target);
    else if (operator === '>>') cx.write(target, { content, append: true });
    else printTo(cx.with({ certain: false }), target, content);
  }

  #list(start: number, end: number): string[] {
    const values: string[] = [];
    for (let at = start; at < end; ) {
      const stop = Math.min(end, scan(this.#tokens, at, /^,$/));
      values.push(this.#value(at, stop));
      at = stop + 1;
    }
    return values;
  }

  #valueFrom(start: number): string {
    return this.#value(start, scan(this.#tokens, start, STATEMENT_END));
  }

  /** Terms side by side are joined. Arithmetic gives a number. */
  #value(start: number, end: number): string {
    if (scan(this.#tokens, start, /^([-+*/%^]|\+\+|--)$/) < end) return PLAIN;
    let value = '';
    for (let at = start; at < end; at++) {
      const { text, literal } = this.#tokens[at] as Token;
      const first = at;
      if (text === '$' || (/^\w/.test(text) && this.#opensAt(at + 1, text))) at++;
      const isGroup = /^[([]$/.test(this.#tokens[at]?.text ?? '');
      const inside = at + 1;
      if (isGroup) at = scan(this.#tokens, inside, /^[)\]]$/);
      value += literal ?? this.#term(first, isGroup ? this.#list(inside, at) : undefined);
    }
    return value;
  }

  /** A call or a subscript has its bracket right after the name. */
  #opensAt(index: number, name: string): boolean {
    const [before, token] = [this.#tokens[index - 1] as Token, this.#tokens[index]];
    return /^[([]$/.test(token?.text ?? '') && token?.offset === before.offset + name.length;
  }

  #term(index: number, values: readonly string[] | undefined): string {
    const { text } = this.#tokens[index] as Token;
    if (text === '(') return values?.join('') ?? '';
    if (text === 'sprintf') return formatted(values ?? []);
    if (text === 'ENVIRON') return this.#environment(index);
    if (text === '$') return this.#around.field;
    if (/^(\d.*|F?NR|NF|length|int)$/.test(text)) return /^\d/.test(text) ? text : PLAIN;
    return (values ? undefined : this.#variables.get(text)) ?? derived(this.#around.field, ...(values ?? []));
  }
}

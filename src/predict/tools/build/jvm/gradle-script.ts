import { type Listing, listingOf } from '../../../code/skim/program.ts';
import { flatten, is, lexicon, split, type Token } from '../../../code/skim/tokens.ts';
import type { Context } from '../../../context.ts';
import { OPAQUE, PLAIN } from '../../../holes.ts';
import { readSource } from '../../../sources.ts';

const STRINGS = /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/;
const DECLARES = /^(task|register|create|named|getByName|registering|creating)$/;

/** A word of a build script, with what follows it in the same statement. */
export interface Statement {
  readonly token: Token;
  readonly rest: readonly Token[];
  /** The task whose block it is in, if any. */
  readonly task: string | undefined;
  /** The names of the blocks around it, outermost first. */
  readonly blocks: readonly string[];
  /** The statements of its own block. */
  readonly siblings: readonly Statement[];
}

/** The task that a statement which ends in a block declares or configures. */
function taskOf(head: readonly Token[]): string | undefined {
  const words = flatten(head.slice(0, 12));
  const [first, second, third] = head;
  if (is(first, 'val') && words.some(({ text }) => DECLARES.test(text))) return second?.text;
  if (is(first, 'task') && second?.kind === 'word') return second.text;
  if (words.some(({ kind, text }) => kind === 'word' && DECLARES.test(text)) && /^tasks?$/.test(first?.text ?? '')) {
    return words.find(({ kind }) => kind === 'string')?.text;
  }
  return is(first, 'tasks') && third && !/^(withType|configureEach|all)$/.test(third.text) ? third.text : undefined;
}

/** A Groovy or Kotlin build script as a flat list of statements. It is never evaluated. */
export class Script {
  readonly statements: Statement[] = [];
  readonly directory: string;
  readonly #listing: Listing;
  readonly #text: string;
  readonly #cx: Context;

  constructor(cx: Context, path: string, directory: string) {
    const file = readSource(cx, path) ?? { path, text: '' };
    this.#cx = cx;
    this.#text = file.text;
    this.directory = directory;
    this.#listing = listingOf(cx, file, lexicon(STRINGS));
    this.#readBlock(this.#listing.tokens, undefined, []);
  }

  step(cx: Context, { token }: Statement): Context {
    return this.#listing.step(cx, token).in(this.directory);
  }

  /** The values that a statement lists, with holes for what is computed. */
  values(tokens: readonly Token[]): string[] {
    return split(tokens.filter((token) => !is(token, '='))).flatMap((part) => {
      const last = part.at(-1);
      if (last?.kind === 'group' && last.text !== '{' && last.inner.length > 0 && part.length <= 3)
        return this.values(last.inner);
      return part.length === 1 && last?.kind === 'string' ? this.#interpolated(last.text) : PLAIN;
    });
  }

  #interpolated(text: string): string {
    return text.replace(/\$\{([^}]{0,200})\}|\$([\w.]+)/g, (_, inner, name = inner) => {
      if (/user\.home|"HOME"|'HOME'/.test(name)) return this.#cx.places.home;
      if (/(root|project)Dir$/.test(name)) return this.directory;
      return /buildDir/.test(name) ? `${this.directory}/build` : OPAQUE;
    });
  }

  #lines(tokens: readonly Token[]): Token[][] {
    const lines: Token[][] = [];
    for (const [at, token] of tokens.entries()) {
      const before = tokens[at - 1];
      const gap = this.#text.slice(Math.max(0, token.offset - 200), token.offset);
      const isNewLine = /\n[ \t]*$/.test(gap) && token.kind === 'word' && (before?.kind !== 'mark' || is(before, '>'));
      if (!before || isNewLine || is(before, ';')) lines.push([]);
      if (!is(token, ';')) lines.at(-1)?.push(token);
    }
    return lines;
  }

  #readBlock(tokens: readonly Token[], outerTask: string | undefined, blocks: readonly string[]): void {
    const siblings: Statement[] = [];
    for (const line of this.#lines(tokens)) {
      const head = line.filter((token) => !is(token, '{'));
      const task = outerTask ?? taskOf(head);
      const isCall = (token: Token, at: number): boolean =>
        token.kind === 'word' && (at === 0 || !is(head[at + 1], '.'));
      for (const [at, token] of head.slice(0, 8).entries()) {
        if (!isCall(token, at)) continue;
        const statement = { token, rest: head.slice(at + 1), task, blocks, siblings };
        siblings.push(statement);
        this.statements.push(statement);
      }
      for (const group of line.filter((token) => is(token, '{')))
        this.#readBlock(group.inner, task, [...blocks, line[0]?.text ?? '']);
    }
  }
}

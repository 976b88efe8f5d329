import { lineFinder } from '../../../../lines.ts';
import type { SourceFile } from '../../../../sources.ts';

export interface Argument {
  readonly text: string;
  readonly form: 'bare' | 'quoted' | 'bracket';
}

export interface Command {
  /** In lower case. */
  readonly name: string;
  readonly args: Argument[];
  readonly source: string;
  readonly line: number;
  /** The commands up to its `end`, for one that opens a block. An `if` holds its `else` among them. */
  readonly body: Command[];
}

const MAX_NESTING = 60;
const OPENS = /^(if|foreach|while|function|macro|block)$/;
const TOKEN =
  /#?\[(=*)\[([\s\S]*?)(?:\]\1\]|$)|#.*|"((?:[^"\\]|\\[\s\S])*)"?|[()]|(?:[^\s()#"\\]|\\.)(?:[^\s()#"\\]|\\.|"[^"\n]*")*/g;

function* commandsIn({ path, text }: SourceFile): Generator<Command> {
  const lineOf = lineFinder(text);
  let command: Command | undefined;
  let depth = 0;
  for (const { 0: token, 2: bracketed, 3: quoted, index } of text.matchAll(TOKEN)) {
    if (token.startsWith('#')) continue;
    if (token === '(' && depth++ === 0) continue;
    if (depth === 0) command = { name: token.toLowerCase(), args: [], source: path, line: lineOf(index), body: [] };
    else if (token === ')' && --depth === 0) yield* command ? [command] : [];
    else if (bracketed !== undefined) command?.args.push({ text: bracketed, form: 'bracket' });
    else command?.args.push({ text: quoted ?? token, form: quoted === undefined ? 'bare' : 'quoted' });
  }
}

/** https://cmake.org/cmake/help/latest/manual/cmake-language.7.html */
export function parse(file: SourceFile): Command[] {
  const top: Command[] = [];
  const open = [top];
  for (const command of commandsIn(file)) {
    if (command.name.startsWith('end') && OPENS.test(command.name.slice(3)) && open.length > 1) open.pop();
    else open.at(-1)?.push(command);
    if (OPENS.test(command.name) && open.length < MAX_NESTING) open.push(command.body);
  }
  return top;
}

/** A command's words, grouped under the keyword that each run of them follows. Those before any keyword are under ''. */
export class Sections {
  readonly #runs: [string, string[]][] = [['', []]];

  constructor(words: readonly string[], keywords: RegExp) {
    for (const word of words) {
      if (keywords.test(word)) this.#runs.push([word, []]);
      else this.#runs.at(-1)?.[1].push(word);
    }
  }

  all(keyword: string): string[][] {
    return this.#runs.filter(([name]) => name === keyword).map(([, words]) => words);
  }

  list(keyword: string): string[] {
    return this.all(keyword).flat();
  }

  one(keyword: string): string | undefined {
    return this.list(keyword)[0];
  }

  has(keyword: string): boolean {
    return this.all(keyword).length > 0;
  }
}

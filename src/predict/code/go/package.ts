import type { Context } from '../../context.ts';
import type { SourceFile } from '../../sources.ts';
import { listingOf, type Routine, type Unit } from '../skim/program.ts';
import { is, lexicon, nextOf, split, type Token } from '../skim/tokens.ts';

const STRINGS = /`[^`]*`?|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.){1,12}'/;

/** The package at an import path, if it is one of the project's own. */
type Importer = (path: string) => Package | undefined;

/** The functions and constants of one directory of Go files. */
export class Package {
  readonly routines: Routine[] = [];
  readonly #byName = new Map<string, Routine>();
  readonly #constants = new Map<string, Routine>();

  constructor(cx: Context, files: readonly SourceFile[], importer: Importer) {
    for (const file of files) this.#readFile(cx, file, importer);
  }

  #readFile(cx: Context, file: SourceFile, importer: Importer): void {
    const listing = listingOf(cx, file, lexicon(STRINGS));
    const imports = new Map<string, string>();
    const locate = (path: string): [Package | undefined, string] => {
      const [, alias, name = path] = /^(\w+)\.(.*)$/.exec(path) ?? [];
      return [alias === undefined ? this : importer(imports.get(alias) ?? ''), name];
    };
    const unit: Unit = {
      listing,
      routine(path) {
        const [owner, name] = locate(path);
        return owner ? owner.#byName.get(name) : undefined;
      },
      constant(path) {
        const [owner, name] = locate(path);
        return owner ? owner.#constants.get(name) : undefined;
      },
    };
    const { tokens } = listing;
    for (const [at, token] of tokens.entries()) {
      if (is(token, 'func')) this.#addFunction(tokens.slice(at + 1, (nextOf(tokens, at, '{') ?? at) + 1), unit);
      if (!['import', 'const', 'var'].some((keyword) => is(token, keyword))) continue;
      const declared = is(tokens[at + 1], '(') ? (tokens[at + 1]?.inner ?? []) : tokens.slice(at + 1, at + 8);
      if (is(token, 'import')) addImports(declared, imports);
      else this.#addConstants(declared, unit);
    }
  }

  #addFunction(head: readonly Token[], unit: Unit): void {
    const isMethod = is(head[0], '(');
    const [nameToken, ...rest] = isMethod ? head.slice(1) : head;
    if (nameToken?.kind !== 'word') return;
    const declared = split(rest.find((token) => is(token, '('))?.inner ?? []);
    const routine = {
      name: isMethod ? `.${nameToken.text}` : nameToken.text,
      parameters: declared.map(([first]) => first?.text ?? ''),
      isVariadic: is(declared.at(-1)?.[1], '...'),
      body: rest.at(-1)?.inner ?? [],
      unit,
    };
    this.routines.push(routine);
    this.#byName.set(routine.name, routine);
  }

  /** Only a plain literal: without a parser, the end of a longer expression is not known. */
  #addConstants(tokens: readonly Token[], unit: Unit): void {
    for (const [at, value] of tokens.entries()) {
      if (value.kind !== 'string' || !is(tokens[at - 1], '=') || is(tokens[at + 1], '+')) continue;
      const name = tokens[at - (is(tokens[at - 2], 'string') ? 3 : 2)]?.text ?? '';
      this.#constants.set(name, { name, parameters: [], body: [value], unit });
    }
  }
}

function addImports(tokens: readonly Token[], imports: Map<string, string>): void {
  for (const [at, { kind, text }] of tokens.entries()) {
    const before = tokens[at - 1];
    const isAliased = before?.kind === 'word' && before.text !== 'import';
    if (kind === 'string') imports.set(isAliased ? before.text : (text.split('/').at(-1) ?? ''), text);
  }
}

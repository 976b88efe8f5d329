/** A line number, `$`, a step such as `+2` or `1~3`, or a regular expression. */
export type Address = string | { readonly pattern: string; readonly flags: string };

export interface Command {
  readonly addresses: readonly Address[];
  readonly isNegated: boolean;
  readonly name: string;
  /** The text, label, file or shell command that follows it, or the replacement of `s` and `y`. */
  readonly text: string;
  readonly pattern?: string;
  readonly flags?: string;
  /** The file of the `w` flag. */
  readonly file?: string;
}

class Scanner {
  readonly #script: string;
  #at = 0;
  failed = false;

  constructor(script: string) {
    this.#script = script;
  }

  /** `sticky` must have the `y` flag. */
  take(sticky: RegExp): string {
    sticky.lastIndex = this.#at;
    const found = sticky.exec(this.#script)?.[0] ?? '';
    this.#at += found.length;
    return found;
  }

  /** Reads past the next delimiter. In a pattern, one between brackets does not count. */
  delimited(delimiter: string, { isPattern = false } = {}): string {
    let text = '';
    for (;;) {
      const token = this.take(isPattern ? /\\.|\[\^?\]?(?:\[:\w+:\]|[^\]\n])*\]|./sy : /\\.|./sy);
      this.failed ||= token === '';
      if (token === delimiter || token === '') return text;
      if (token !== `\\${delimiter}`) text += token;
      else text += isPattern && delimiter !== '^' ? `[${delimiter}]` : token;
    }
  }
}

function address(scanner: Scanner): Address[] {
  const position = scanner.take(/\d+(~\d+)?|[+~]\d+|\$|[\ufdd0-\ufdef]+/y);
  if (position) return [position];
  const delimiter = scanner.take(/\/|\\./y).at(-1);
  if (!delimiter) return [];
  return [{ pattern: scanner.delimited(delimiter, { isPattern: true }), flags: scanner.take(/[IM]*/y) }];
}

const restOfLine = (scanner: Scanner): string => scanner.take(/[^\n]*/y).trimStart();

function addedText(scanner: Scanner): string {
  scanner.take(/[ \t]*(\\\n?)?/y);
  const text = scanner.take(/(?:\\.|[^\\\n])*/sy);
  return text.replace(/\\(.)/gs, (_, letter: string) => ({ n: '\n', t: '\t' })[letter] ?? letter);
}

function body(scanner: Scanner, name: string): Pick<Command, 'text' | 'pattern' | 'flags' | 'file'> {
  if (name === 's' || name === 'y') {
    const delimiter = scanner.take(/./y);
    const pattern = scanner.delimited(delimiter, { isPattern: name === 's' });
    const [text, flags] = [scanner.delimited(delimiter), scanner.take(/[gpiImMe\d]*/y)];
    return { pattern, text, flags, file: scanner.take(/w/y) ? restOfLine(scanner) : undefined };
  }
  if (/[aic]/.test(name)) return { text: addedText(scanner) };
  if (/[rRwWe#]/.test(name)) return { text: restOfLine(scanner) };
  if (/[:btTv]/.test(name)) return { text: scanner.take(/[^;\n}]*/y) };
  scanner.failed ||= !/[{}=dDgGhHlnNpPqQxzF]/.test(name);
  return { text: scanner.take(/[ \t]*\d*/y) };
}

/** The commands of a script, as far as it can be read. */
export function parseSed(script: string): { commands: Command[]; isComplete: boolean } {
  const scanner = new Scanner(script);
  const commands: Command[] = [];
  while (!scanner.failed) {
    scanner.take(/[\s;]*/y);
    const addresses = address(scanner);
    if (scanner.take(/\s*,\s*/y)) addresses.push(...address(scanner));
    const isNegated = scanner.take(/[\s!]*/y).includes('!');
    const name = scanner.take(/./y);
    if (name === '') return { commands, isComplete: addresses.length === 0 };
    commands.push({ addresses, isNegated, name, ...body(scanner, name) });
  }
  return { commands: commands.slice(0, -1), isComplete: false };
}

/** Lists of options are written as on a command line: `'-o --output'`. */
export interface Syntax {
  /** Options that take a value, attached or as the next word. */
  readonly values?: string;
  /** Options whose value is optional and must be attached, as in `-i.bak`. */
  readonly attached?: string;
  /** Options that take the next word as their value, unless that is another option. */
  readonly optional?: string;
  /** Options have long names after one dash (`-name`), so letters do not cluster. */
  readonly longOnly?: boolean;
  /** Options end at the first operand, as for a program that runs another. */
  readonly stopsAtOperand?: boolean;
}

export interface ParsedOption {
  readonly name: string;
  readonly value?: string;
}

export const namesIn = (list = ''): string[] => list.split(/\s+/).filter(Boolean);

const sets = new Map<string, ReadonlySet<string>>();

/** A rule's own list, as a set. Rules ask about the same few lists again and again. */
export function setOf(list = ''): ReadonlySet<string> {
  const set = sets.get(list) ?? new Set(namesIn(list));
  sets.set(list, set);
  return set;
}

/** Splits text at blanks, with quotes and backslashes but no other shell syntax. */
export function splitWords(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\])+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, '$1$2$3'));
}

/** A parsed command line. An option that the syntax does not list is a switch. */
export class Arguments {
  readonly program: string;
  /** Every word after the program or subcommand, as given. */
  readonly words: readonly string[];
  readonly options: ParsedOption[];
  /** The words that are not options, including those after `--`. */
  readonly operands: string[] = [];
  /** How many operands came before `--`, if there was one. */
  readonly dashesAt: number | undefined;

  /** `inherited` are the options that came before a subcommand. */
  constructor(program: string, words: readonly string[], syntax: Syntax, inherited: readonly ParsedOption[] = []) {
    this.program = program;
    this.words = words;
    this.options = [...inherited];
    const values = setOf(syntax.values);
    const optional = setOf(syntax.optional);
    const attached = setOf(syntax.attached);
    const pending = words.toReversed();
    const takesValue = (name: string): boolean =>
      values.has(name) || (optional.has(name) && /^[^-]/.test(pending.at(-1) ?? ''));
    for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
      if (word === '--') {
        this.dashesAt = this.operands.length;
        break;
      }
      if (!/^-./.test(word)) {
        this.operands.push(word);
        if (syntax.stopsAtOperand) break;
      } else if (word.startsWith('--') || syntax.longOnly || takesValue(word)) {
        const [, name = word, value] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
        this.options.push({ name, value: value ?? (takesValue(name) ? pending.pop() : undefined) });
      } else {
        for (let at = 1; at < word.length; at++) {
          const [name, rest] = [`-${word[at]}`, word.slice(at + 1)];
          const isValued = rest ? values.has(name) : takesValue(name);
          const value = isValued ? rest || pending.pop() : attached.has(name) ? rest : undefined;
          this.options.push({ name, value });
          if (value !== undefined) break;
        }
      }
    }
    for (const word of pending.reverse()) this.operands.push(word);
  }

  has(list: string): boolean {
    return this.#named(list).length > 0;
  }

  values(list: string): string[] {
    return this.#named(list).flatMap(({ value }) => value ?? []);
  }

  /** The last one wins. */
  value(list: string): string | undefined {
    return this.values(list).at(-1);
  }

  #named(list: string): ParsedOption[] {
    if (this.options.length === 0) return [];
    const names = setOf(list);
    return this.options.filter(({ name }) => names.has(name));
  }
}

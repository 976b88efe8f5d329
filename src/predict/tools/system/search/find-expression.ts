import { basename } from 'node:path';
import { matches } from '../../../shell/patterns.ts';

/** The files that reach some point in one of find's expressions. */
export interface Selection {
  /** A pattern that their names match. */
  readonly name?: string;
  readonly isFiltered: boolean;
  /** Which of the files that are followed by name are among them. */
  readonly files: readonly string[];
}

export interface Action {
  readonly name: string;
  readonly words: readonly string[];
  readonly selections: readonly Selection[];
}

type Selections = readonly Selection[];

const ACTION = /^-(delete|f?print[0f]?|f?ls|exec(dir)?|ok(dir)?)$/;
const TAKES_VALUE =
  /^-(i?l?name|i?path|i?wholename|i?regex|regextype|x?type|fstype|(max|min)depth|[acmB](time|min|newer)|newer\w*|size|perm|user|group|[ug]id|links|inum|samefile|used|flags|context|printf|fprint0?|fls|files0-from)$/;
/** These leave, of all the files that hold data, every one. */
const NOT_A_FILTER = /^-(a|and|x?type|(max|min)?depth|regextype|xdev|mount|follow|true|noleaf|daystart|prune)$/;

const keeping = (selections: Selections, keeps: (file: string) => boolean): Selections =>
  selections.map((one) => ({ ...one, files: one.files.filter(keeps) }));

const filtered = (selections: Selections): Selections => selections.map((one) => ({ ...one, isFiltered: true }));

/** The files for which a test is false. */
const without = (selections: Selections, passed: Selections): Selections =>
  keeping(filtered(selections), (file) => !passed.some(({ files }) => files.includes(file)));

/** Whether a regular file with something in it may pass a test. */
function mayPass(file: string, name: string, value = ''): boolean {
  if (/^-x?type$/.test(name)) return value.includes('f');
  if (name === '-mindepth') return Number(value) <= 1;
  if (!/^-i?(name|path|wholename)$/.test(name)) return !/^-(empty|false|executable|i?regex)$/.test(name);
  const subject = /^-i?name$/.test(name) ? basename(file) : file;
  const isFolded = name.startsWith('-i');
  return matches(isFolded ? subject.toLowerCase() : subject, isFolded ? value.toLowerCase() : value) !== false;
}

const distinct = (selections: Selections): Selections => [
  ...new Map(selections.map((one) => [`${one.isFiltered} ${one.name} ${one.files}`, one])).values(),
];

class Expression {
  readonly actions: Action[] = [];
  readonly #pending: string[];

  constructor(words: readonly string[]) {
    this.#pending = words.toReversed();
  }

  /** Reads up to a closing parenthesis, and returns the files for which that much is true. */
  alternatives(arriving: Selections): Selections {
    const passed: Selection[] = [];
    let current = arriving;
    for (let word = this.#pending.pop(); word !== undefined && word !== ')'; word = this.#pending.pop()) {
      if (/^(-o|-or|,)$/.test(word)) {
        passed.push(...current);
        current = word === ',' ? arriving : without(arriving, passed);
      } else current = this.#primary(word, current);
    }
    return distinct([...passed, ...current]);
  }

  #primary(name: string, selections: Selections): Selections {
    if (name === '(') return this.alternatives(selections);
    if (name === '!' || name === '-not') {
      return without(selections, this.#primary(this.#pending.pop() ?? '', selections));
    }
    const words = this.#wordsOf(name);
    if (ACTION.test(name)) this.actions.push({ name, words, selections });
    const passed = keeping(selections, (file) => mayPass(file, name, words[0]));
    if (ACTION.test(name) || NOT_A_FILTER.test(name) || words[0] === '*') return passed;
    if (!/^-i?name$/.test(name)) return filtered(passed);
    return [{ name: words[0], isFiltered: true, files: passed.flatMap(({ files }) => files) }];
  }

  #wordsOf(name: string): string[] {
    const count = name === '-fprintf' ? 2 : Number(TAKES_VALUE.test(name));
    if (!/^-(exec|ok)(dir)?$/.test(name)) return this.#pending.splice(this.#pending.length - count).reverse();
    const words: string[] = [];
    for (let word = this.#pending.pop(); word !== undefined && word !== ';'; word = this.#pending.pop()) {
      if (word === '+' && words.at(-1) === '{}') break;
      words.push(word);
    }
    return words;
  }
}

/** What an expression does, and to which files. With no action of its own it prints. `files` are followed by name. */
export function actionsIn(words: readonly string[], files: readonly string[]): Action[] {
  const expression = new Expression(words);
  const selections = expression.alternatives([{ isFiltered: false, files }]);
  return expression.actions.length > 0 ? expression.actions : [{ name: '-print', words: [], selections }];
}

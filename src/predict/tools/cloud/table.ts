import { matches } from '../../shell/patterns.ts';
import { namesIn } from '../arguments.ts';
import type { Use } from '../network/service.ts';

/** `secret` is a read that prints a credential, and `login` stores one. */
export type Access = Use | 'offline' | 'secret' | 'login';

/**
 * Subcommands by what they do, as phrases between commas. A word may have alternatives and stars (`get-*|ls`), and
 * `...` lets a phrase start at any depth. The longest phrase that fits wins, and then the one listed first.
 */
export type Table = Readonly<Partial<Record<Access, string>>>;

export interface Command {
  readonly access: Access;
  /** The words that name the subcommand, without its operands. */
  readonly name: string;
}

/** How many words a phrase takes up, or 0 if it does not fit. */
function reach(phrase: readonly string[], words: readonly string[], floats: boolean): number {
  const fitsAt = (start: number): boolean =>
    phrase.every((choices, index) => {
      const word = words[start + index];
      return word !== undefined && choices.split('|').some((pattern) => matches(word, pattern));
    });
  const start = words.findIndex((_, index) => (floats || index === 0) && fitsAt(index));
  return start === -1 ? 0 : start + phrase.length;
}

export function lookUp(table: Table, words: readonly string[], otherwise: Access): Command {
  let best = { access: otherwise, length: 0, end: 2 };
  for (const [access, phrases] of Object.entries(table) as [Access, string][]) {
    for (const text of phrases.split(',')) {
      const phrase = namesIn(text.replace('...', ''));
      const end = phrase.length > best.length ? reach(phrase, words, text.includes('...')) : 0;
      if (end > 0) best = { access, length: phrase.length, end };
    }
  }
  return { access: best.access, name: words.slice(0, best.end).join(' ') };
}

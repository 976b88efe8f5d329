import { isKnown } from '../holes.ts';
import { builtInRecipe } from './built-in.ts';
import { locate } from './files.ts';
import type { Make } from './make.ts';
import { splitPath, stemOf } from './patterns.ts';
import { type Match, matchRule } from './prerequisites.ts';
import type { Rule } from './rules.ts';
import { wordsOf } from './syntax.ts';

interface Candidate {
  readonly rule: Rule;
  readonly pattern: string;
  readonly stem: string;
  readonly directory: string;
}

const shapeOf = ({ targets, prerequisites }: Rule): string => [...targets, ':', ...wordsOf(prerequisites)].join(' ');

function suffixRules({ rules, options }: Make, from: string, to: string): Rule[] {
  const shape = { targets: [`%${to}`], prerequisites: `%${from}` };
  const written = rules.explicit.get(from + to)?.filter(({ recipe }) => recipe.length > 0);
  if (written?.length) return written.map((rule) => ({ ...rule, ...shape }));
  const lines = options.noBuiltInRules ? undefined : builtInRecipe(from, to);
  const given = { place: undefined, isCertain: true };
  return lines ? [{ ...shape, ...given, recipe: lines.map((text) => ({ text, ...given })) }] : [];
}

/** Finds the pattern rule, suffix rule or built-in rule that makes a target. */
export class ImplicitRules {
  readonly #make: Make;
  readonly #suffixes: readonly string[];
  /** By shape, in the order in which they are tried. */
  readonly #rules = new Map<string, Rule[]>();
  readonly #impossible = new Set<string>();

  constructor(make: Make) {
    this.#make = make;
    this.#suffixes = [...(make.rules.special.get('.SUFFIXES') ?? [])];
    this.#add(make.rules.patterns);
    for (const from of this.#suffixes) {
      make.spend(this.#suffixes.length * from.length);
      const converted = ['', ...this.#suffixes].flatMap((to) => suffixRules(make, from, to));
      this.#add(converted.filter((rule) => !this.#rules.has(shapeOf(rule))));
    }
  }

  /** What `$*` is in an explicit rule. */
  stemBySuffix(name: string): string {
    const suffix = this.#suffixes.find((known) => name.endsWith(known));
    return suffix ? name.slice(0, -suffix.length) : '';
  }

  /** More than one when a condition that could not be decided chooses between them. */
  find(name: string, chain: readonly Rule[] = []): Match[] {
    const matches = this.#candidates(name, chain).map(({ rule, stem, directory }) =>
      matchRule(this.#make, rule, name, stem, directory),
    );
    const canMake = (needed: string, rule: Rule): boolean => {
      if (rule.isDoubleColon || this.#impossible.has(needed)) return false;
      if (this.find(needed, [...chain, rule]).length > 0) return true;
      this.#impossible.add(needed);
      return false;
    };
    const direct = this.#applicable(matches, () => false);
    return direct.length > 0 ? direct : this.#applicable(matches, canMake);
  }

  #add(rules: readonly Rule[]): void {
    for (const rule of rules) {
      const shape = shapeOf(rule);
      this.#rules.set(shape, rule.isCertain ? [rule] : [rule, ...(this.#rules.get(shape) ?? [])]);
    }
  }

  #applicable(matches: readonly Match[], canMake: (name: string, rule: Rule) => boolean): Match[] {
    const found: Match[] = [];
    for (const match of matches) {
      const { rule, normal, orderOnly } = match;
      if (![...normal, ...orderOnly].every((name) => this.#oughtToExist(name) || canMake(name, rule))) continue;
      found.push(match);
      if (rule.isCertain) break;
    }
    return found;
  }

  #oughtToExist(name: string): boolean {
    const { rules } = this.#make;
    if (!isKnown(name) || rules.explicit.has(name) || rules.mentioned.has(name)) return true;
    return locate(this.#make, name) !== undefined;
  }

  /** Shortest stem first. A rule with no recipe only cancels the one of its shape. */
  #candidates(name: string, chain: readonly Rule[]): Candidate[] {
    const [folder, file] = splitPath(name);
    const found: Candidate[] = [];
    this.#make.spend(this.#rules.size * name.length);
    for (const rules of this.#rules.values()) {
      for (const rule of rules) {
        if (rule.recipe.length === 0 || chain.includes(rule)) continue;
        for (const pattern of rule.targets) {
          const directory = pattern.includes('/') ? '' : folder;
          const stem = stemOf(pattern, directory ? file : name);
          // A computed name would otherwise be taken for the output of every built-in rule.
          if (stem && (rule.place || isKnown(name) || pattern === '%.o'))
            found.push({ rule, pattern, stem, directory });
        }
      }
    }
    const isSpecific =
      chain.length > 0 || this.stemBySuffix(name) !== '' || found.some(({ pattern }) => pattern !== '%');
    const length = ({ stem, directory }: Candidate): number => stem.length + directory.length;
    return found
      .filter(({ rule, pattern }) => pattern !== '%' || rule.isDoubleColon || !isSpecific)
      .sort((a, b) => length(a) - length(b));
  }
}

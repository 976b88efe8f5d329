import { isKnown } from '../holes.ts';
import { reportAbsent } from '../sources.ts';
import { withoutRegeneration } from './autotools.ts';
import { locate } from './files.ts';
import { ImplicitRules } from './implicit.ts';
import type { Make } from './make.ts';
import { stemOf } from './patterns.ts';
import { automaticValues, type Match, matchRule } from './prerequisites.ts';
import { runRecipe } from './recipe.ts';
import { scopesOf } from './scopes.ts';
import { automaticScope } from './variables.ts';

const hasRecipe = ({ rule }: Match): boolean => rule.recipe.length > 0;

/** Brings targets up to date, each once, as make would if any file could be the newer one. */
export class Updater {
  /** Makefiles are really remade, even under -n. */
  isDry = false;
  readonly #make: Make;
  readonly #implicit: ImplicitRules;
  readonly #visited = new Set<string>();
  /** Targets whose recipe has been followed. They are in their own place now, wherever VPATH found them. */
  readonly #remade = new Set<string>();

  constructor(make: Make) {
    this.#make = make;
    this.#implicit = new ImplicitRules(make);
  }

  /** A prerequisite that leads back to its target is dropped, as make drops it. */
  update(name: string, { mayBeAbsent = false } = {}): void {
    const make = this.#make;
    if (this.#visited.has(name)) return;
    this.#visited.add(name);
    const { own, inherited } = scopesOf(make, name);
    const groups = make.within({ scope: own }, () => this.#plan(name));
    // Whatever its name, a target can only lead to the project's own recipes, so this does not block.
    if (!isKnown(name)) make.here().unknown('COMPUTED_CODE', `the make target ${name}`);
    else if (groups.length === 0 && !mayBeAbsent) this.#withoutRule(name);
    for (const matches of groups) {
      for (const { rule, normal, orderOnly } of matches) {
        make.within({ scope: inherited, place: rule.place ?? make.focus.place, target: name }, () => {
          for (const prerequisite of [...normal, ...orderOnly]) this.update(prerequisite);
        });
      }
      make.within({ scope: own, target: name }, () => this.#remake(name, matches));
    }
  }

  /** The rules for a target, in groups that each have one recipe. That recipe's rule comes first. */
  #plan(name: string): Match[][] {
    const make = this.#make;
    const explicit = (make.rules.explicit.get(name) ?? []).map((rule) =>
      matchRule(make, rule, name, rule.targetPattern === undefined ? undefined : stemOf(rule.targetPattern, name)),
    );
    const written = explicit.filter(hasRecipe);
    if (written.some(({ rule }) => rule.isDoubleColon)) return explicit.map((match) => [match]);
    const lastCertain = written.findLastIndex(({ rule }) => rule.isCertain);
    const searches = lastCertain === -1 && !make.rules.isMarked('.PHONY', name);
    const makers = [...written.slice(Math.max(0, lastCertain)), ...(searches ? this.#implicit.find(name) : [])];
    if (makers.length === 0) return explicit.length > 0 ? [explicit] : [];
    return makers.map((maker) => [maker, ...explicit.filter((other) => other !== maker)]);
  }

  #withoutRule(name: string): void {
    const make = this.#make;
    const found = locate(make, name);
    const fallback = make.rules.explicit.get('.DEFAULT')?.at(-1);
    if (found !== undefined) this.update(found);
    else if (make.rules.isMarked('.PHONY', name) || name.startsWith('-l')) return;
    else if (name.includes('(')) make.here().unknown('UNMODELLED', `the archive member ${name}`);
    else if (fallback) make.within({ target: name }, () => this.#remake(name, [matchRule(make, fallback, name)]));
    else reportAbsent(make.here(), name, `a rule to make ${name}`);
  }

  #remake(name: string, matches: readonly Match[]): void {
    const make = this.#make;
    const { cx, rules, options } = make;
    const [{ rule, stem }] = matches as [Match];
    if (rule.recipe.length === 0) return;
    const isPhony = rules.isMarked('.PHONY', name);
    const isDue = isPhony || options.remakesAll || locate(make, name) === undefined;
    const mayBeDue = rule.isDoubleColon || matches.some(({ normal }) => normal.length > 0);
    if (!isDue && !mayBeDue && !cx.analysis.files.isUnsettled(cx.path(name))) return;
    const recipe = isDue ? rule.recipe : withoutRegeneration(make, rule.recipe);
    if (recipe.length === 0) return;
    const scope = automaticScope(make.focus.scope, this.#automatic(name, stem, matches));
    const place = rule.place ?? matches[1]?.rule.place ?? make.focus.place;
    make.within({ scope, place }, () => {
      runRecipe(make, { target: name, recipe, isCertain: isDue && rule.isCertain, isDry: this.isDry });
      if (this.isDry && options.touches && !isPhony) make.here().touch(name);
    });
    this.#remade.add(name);
  }

  #automatic(name: string, stem: string | undefined, matches: readonly Match[]): [string, string][] {
    const located = (names: readonly string[]): string[] =>
      names.map((needed) => (this.#remade.has(needed) ? needed : (locate(this.#make, needed) ?? needed)));
    const all = located(matches.flatMap(({ normal }) => normal));
    const distinct = [...new Set(all)];
    return automaticValues({
      '@': [name],
      '*': [stem ?? this.#implicit.stemBySuffix(name)],
      '<': all.slice(0, 1),
      '^': distinct,
      '?': distinct,
      '+': all,
      '|': located([...new Set(matches.flatMap(({ orderOnly }) => orderOnly))]),
    });
  }
}

import { type Assignment, assign, parseAssignment } from './assignments.ts';
import { Conditionals } from './conditionals.ts';
import { runDirective } from './directives.ts';
import type { Make } from './make.ts';
import { readRule } from './rule-lines.ts';
import { joinContinuations, type Line, logicalLines, splitKeyword, withoutComment } from './syntax.ts';

/** Reads one makefile, or the text of one `$(eval)`, a line at a time. */
export class Reader {
  readonly #make: Make;
  readonly #path: string | undefined;
  readonly #conditionals: Conditionals;

  constructor(make: Make, path: string | undefined) {
    this.#make = make;
    this.#path = path;
    this.#conditionals = new Conditionals(make);
  }

  read(source: string): void {
    const make = this.#make;
    const lines = logicalLines(source);
    for (const { text, number } of lines) {
      if (text === '') continue;
      make.spend(text.length);
      if (this.#path) make.focus = { ...make.focus, place: { path: this.#path, line: number, text } };
      if (this.#conditionals.openRules.length > 0 && text.startsWith(this.#recipePrefix)) this.#recipeLine(text);
      else this.#statement(text, lines);
    }
    this.#conditionals.finish();
  }

  get #recipePrefix(): string {
    return this.#make.variables.slots.get('.RECIPEPREFIX')?.[0]?.text[0] ?? '\t';
  }

  #recipeLine(line: string): void {
    if (this.#conditionals.isSkipping) return;
    const text = line.slice(1).replaceAll(`\n${this.#recipePrefix}`, '\n');
    const { focus, isCertain } = this.#make;
    for (const { recipe } of this.#conditionals.openRules) recipe.push({ text, place: focus.place, isCertain });
  }

  #statement(raw: string, lines: Iterator<Line, void>): void {
    const conditionals = this.#conditionals;
    const text = withoutComment(joinContinuations(raw));
    const [keyword, operand] = splitKeyword(text);
    if (keyword === '') return;
    const parsed = parseAssignment(text);
    const assignment = parsed?.modifiers.includes('define') ? this.#withBody(parsed, lines) : parsed;
    if ((!assignment && conditionals.take(keyword, operand)) || conditionals.isSkipping) return;
    conditionals.openRules = [];
    if (assignment) assign(this.#make, assignment);
    else if (runDirective(this.#make, keyword, operand)) return;
    else if (!raw.startsWith(this.#recipePrefix)) conditionals.openRules = readRule(this.#make, raw);
    // An indented `$(error)` is a common slip that goes unnoticed, because its arm is never taken.
    else if (!conditionals.isOpen || !text.includes('$(error'))
      this.#make.malformed('a recipe comes before any target');
  }

  /** Takes the lines up to the matching `endef`. */
  #withBody(assignment: Assignment, lines: Iterator<Line, void>): Assignment {
    const body: string[] = [];
    for (let depth = 1; ; ) {
      const { value: line } = lines.next();
      const keyword = line?.text.startsWith(this.#recipePrefix) ? '' : splitKeyword(line?.text ?? '')[0];
      if (keyword === 'define') depth++;
      if (/^endef(#|$)/.test(keyword)) depth--;
      if (!line) this.#make.malformed('endef is missing');
      if (!line || depth === 0) return { ...assignment, value: body.join('\n') };
      body.push(joinContinuations(line.text));
    }
  }
}

import type { Context } from '../context.ts';
import type { Make } from './make.ts';
import { flagsForChildren } from './options.ts';
import type { RecipeLine } from './rules.ts';
import { exportedValues } from './scopes.ts';
import { runCommand } from './shell.ts';
import { logicalLines } from './syntax.ts';

export interface Job {
  readonly target: string;
  readonly recipe: readonly RecipeLine[];
  /** False when modification times decide. */
  readonly isCertain: boolean;
  /** Under -n, -q and -t, only lines that start with `+` or name $(MAKE) run. */
  readonly isDry: boolean;
}

const PREFIX = /^[\s@+-]*/;

const prefixOf = (command: string): string => PREFIX.exec(command)?.[0] ?? '';

/** The commands that one line expands to. A line that is several gives each its own prefix. */
function commandsOf(make: Make, expanded: string): string[] {
  const prefix = prefixOf(expanded).trim();
  const commands = Array.from(logicalLines(expanded), ({ text }) => text.replace(PREFIX, (own) => prefix + own));
  if (!make.rules.special.has('.ONESHELL')) return commands;
  return [prefix + expanded.replace(/(?<!\\\n)^[ \t@+-]+/gm, '')];
}

function runLine(make: Make, job: Job, line: RecipeLine, expanded: string, environment: Context): void {
  const { rules, options } = make;
  const isSilent =
    options.isSilent || rules.special.get('.SILENT')?.size === 0 || rules.isMarked('.SILENT', job.target);
  const { frame } = make.here();
  const cx = environment.with({ via: frame.via, certain: frame.certain && job.isCertain && line.isCertain });
  for (const text of commandsOf(make, expanded)) {
    const prefix = prefixOf(text);
    const command = text.slice(prefix.length);
    if (command === '') continue;
    if (job.isDry || !(isSilent || prefix.includes('@'))) cx.print(`${command}\n`);
    if (!job.isDry || prefix.includes('+') || /\$[({]MAKE[)}]/.test(line.text)) runCommand(make, cx, command);
  }
}

function environmentOf(make: Make): Context {
  const level = Number(make.expand('$(MAKELEVEL)')) + 1;
  const own = { MAKEFLAGS: flagsForChildren(make.options), MAKELEVEL: String(level) };
  return make.here().withEnv({ ...exportedValues(make), ...own });
}

function asOneLine(recipe: readonly RecipeLine[]): RecipeLine {
  return { ...(recipe[0] as RecipeLine), text: recipe.map(({ text }) => text).join('\n') };
}

/** Follows a recipe, in the scope of its target. Make expands every line before it runs the first. */
export function runRecipe(make: Make, job: Job): void {
  const lines = make.rules.special.has('.ONESHELL') ? [asOneLine(job.recipe)] : job.recipe;
  const at = <T>(line: RecipeLine, work: () => T): T => make.within({ place: line.place ?? make.focus.place }, work);
  const expanded = lines.map((line) => ({ line, texts: at(line, () => make.expansions(line.text)) }));
  const environment = at(lines[0] as RecipeLine, () => environmentOf(make));
  for (const { line, texts } of expanded) {
    const isCertain = job.isCertain && texts.length === 1;
    for (const text of texts) {
      at(line, () => make.choices.collect(() => runLine(make, { ...job, isCertain }, line, text, environment)));
    }
  }
}

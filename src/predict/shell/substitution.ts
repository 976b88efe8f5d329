import { anyOf, isKnown, OPAQUE } from '../holes.ts';
import type { ParsedScript, ProcessSubstitutionPart } from './parse.ts';
import type { Status } from './paths.ts';
import type { Shell } from './shell.ts';
import { captured } from './sinks.ts';

/** Runs a parsed script in the current shell. Text that was pieced together may be malformed only in our copy. */
export function runParsed(shell: Shell, tree: ParsedScript, isComputed = !isKnown(shell.script.text)): Status {
  const [error] = tree.errors ?? [];
  if (error) {
    shell.node = { pos: error.pos, end: error.pos + 1 };
    const place = shell.script.file ? '' : ` at line ${shell.script.lineAt(error.pos)}`;
    shell.here().unknown('SYNTAX_ERROR', error.message + place, shell.inRequest || !isComputed);
  }
  return shell.run(tree.commands);
}

function runNested(shell: Shell, tree: ParsedScript | undefined): Status {
  if (!tree) {
    shell.here().unknown('BUDGET', 'substitutions are nested too deeply');
    return undefined;
  }
  // Positions inside escaped backticks index their own text, so the step stays at the outer command.
  const script =
    tree.source === undefined
      ? shell.script
      : { ...shell.script, text: tree.source, via: shell.here().frame.via, file: undefined };
  return shell.within({ script }, () => shell.subshell(() => runParsed(shell, tree)));
}

/** `$(<file)` is the one command that prints without a program. */
function printsItsInput(tree: ParsedScript | undefined): boolean {
  const command = tree?.commands.length === 1 ? tree.commands[0]?.command : undefined;
  return (
    command?.type === 'Command' &&
    !command.name &&
    command.prefix.every((item) => item.type === 'Redirect' && item.operator === '<')
  );
}

/** One of the texts that `$(...)` may give. */
export function substitute(shell: Shell, tree: ParsedScript | undefined, readRedirect: () => string): string {
  if (printsItsInput(tree)) return readRedirect().replace(/\n+$/, '');
  const { outputs } = captured(shell, () => runNested(shell, tree));
  return shell.paths.pick(outputs.map((output) => output.replace(/\n+$/, ''))) as string;
}

/** The path that `<(...)` or `>(...)` stands for. */
export function substituteProcess(shell: Shell, { operator, script, pos }: ProcessSubstitutionPart): string {
  const path = `/dev/fd/${63 + pos}`;
  if (operator === '>') {
    shell.within({ cx: shell.cx.with({ stdin: OPAQUE }) }, () => runNested(shell, script));
  } else {
    const text = anyOf(captured(shell, () => runNested(shell, script)).outputs);
    shell.cx.analysis.files.write(path, { text, writtenBy: shell.inRequest ? 'request' : 'project' });
  }
  return path;
}

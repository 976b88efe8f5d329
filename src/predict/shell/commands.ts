import { shellQuoted } from '../../quoting.ts';
import type { Context } from '../context.ts';
import { OPAQUE } from '../holes.ts';
import { assignedValue, makeLocal, runAssignment } from './assignments.ts';
import { evaluateText } from './builtins/code.ts';
import { builtinNamed } from './builtins/index.ts';
import { isLocal } from './builtins/variables.ts';
import type { Assignment, Command } from './parse.ts';
import type { Status } from './paths.ts';
import { mayFail, redirected } from './redirects.ts';
import { type Definition, isDefinition, itemsOf, type Slot } from './scope.ts';
import type { Shell } from './shell.ts';
import { expandFields } from './words.ts';

type Variables = Readonly<Record<string, string>>;
type RunBody = (body: Definition['body']) => Status;

/** These builtins run shell code, which sees the assignments in front of them as variables. */
const RUNS_CODE = new Set(['eval', 'source', '.']);

const DECLARES = new Set(['export', 'declare', 'typeset', 'local', 'readonly']);

/** Runs `work` with `variables` exported, and then puts back those and any that `work` made local. */
function withLocals(shell: Shell, variables: Variables, work: () => Status): Status {
  const shadowed = new Map<string, Slot>();
  shell.shadowed.push(shadowed);
  for (const [name, value] of Object.entries(variables)) {
    makeLocal(shell, name);
    shell.assign(name, [value]);
    shell.export(name);
  }
  const status = work();
  shell.shadowed.pop();
  for (const [name, slot] of shadowed) shell.paths.scope.changes.set(name, slot);
  return status;
}

function callFunction(
  shell: Shell,
  { body, script }: Definition,
  argv: readonly string[],
  variables: Variables,
  runBody: RunBody,
): Status {
  if (shell.cx.analysis.budget.isLow) {
    const called = shell.cx.memo('calls', () => new Set<string>());
    const call = [script.file?.path, ...argv].join('\0');
    if (called.has(call)) {
      shell.cx.unknown('BUDGET', 'repeated calls of shell functions were not followed', false);
      shell.cx.print(OPAQUE);
      return undefined;
    }
    called.add(call);
  }
  const placed = script.isPrelude ? { ...script, via: shell.here().frame.via } : script;
  return shell.guarded(body, () =>
    withLocals(shell, variables, () => {
      makeLocal(shell, '@');
      shell.put('@', argv.slice(1));
      return shell.within({ script: placed }, () => shell.paths.landing('return', () => runBody(body)));
    }),
  );
}

function runBuiltinOrProgram(shell: Shell, argv: readonly string[], variables: Variables): Status {
  const [name, ...words] = argv;
  if (name === undefined) return true;
  const cx = (): Context => {
    const typed = shell.inRequest
      ? [...argv, ...argv.map((word) => word.replace(/^[^=]*=/, '')), ...Object.keys(variables)]
      : [];
    return shell
      .here()
      .with({ typed: new Set(typed) })
      .withEnv(variables);
  };
  const builtin = builtinNamed(name);
  if (!builtin) {
    cx().run(argv);
    return undefined;
  }
  const run = (): Status =>
    builtin({ shell, name, words, cx, runCommand: (inner) => runBuiltinOrProgram(shell, inner, variables) });
  return RUNS_CODE.has(name) && Object.keys(variables).length > 0 ? withLocals(shell, variables, run) : run();
}

function dispatch(shell: Shell, argv: readonly string[], variables: Variables, runBody: RunBody): Status {
  const [name, ...words] = argv;
  const alias = shell.get(` alias ${name}`);
  // Whether aliases expand depends on the shell and its options, so both readings are followed.
  if (typeof alias === 'string') {
    shell.guarded(alias, () =>
      shell.subshell(() => evaluateText(shell, [alias, ...words.map(shellQuoted)].join(' '), 'alias')),
    );
  }
  const definition = shell.get(` function ${name}`);
  return isDefinition(definition)
    ? callFunction(shell, definition, argv, variables, runBody)
    : runBuiltinOrProgram(shell, argv, variables);
}

/** The arguments of a command. An assignment after `export` or `local` is made here, and leaves its name. */
function expandArguments(shell: Shell, { name, args }: Command): string[] {
  const argv = name ? expandFields(shell, [name]) : [];
  for (const arg of args) {
    const declaresLocal = isLocal(argv[0] ?? '', argv);
    if (arg.type === 'Word') {
      expandFields(shell, [arg], argv);
      if (
        declaresLocal &&
        shell.shadowed.length > 0 &&
        /^\w+$/.test(arg.text) &&
        !shell.shadowed.at(-1)?.has(arg.text)
      ) {
        makeLocal(shell, arg.text);
        shell.put(arg.text, undefined);
      }
      continue;
    }
    if (!DECLARES.has(argv[0] ?? '')) {
      argv.push(`${arg.name}=${itemsOf(assignedValue(shell, arg)).join(' ')}`);
      continue;
    }
    if (declaresLocal) makeLocal(shell, arg.name);
    runAssignment(shell, arg);
    argv.push(arg.name);
  }
  return argv;
}

/** A simple command, with one combination of values. */
export function runCommand(shell: Shell, command: Command, runBody: RunBody): Status {
  const { guesses } = shell;
  const assignments = command.prefix.filter((item): item is Assignment => item.type === 'Assignment');
  const argv = expandArguments(shell, command);
  if (argv.length === 0) {
    for (const assignment of assignments) runAssignment(shell, assignment);
    return redirected(shell, command.redirects, () =>
      assignments.some(({ text }) => /\$\(|`/.test(text)) ? undefined : true,
    );
  }
  const variables = Object.fromEntries(
    assignments.map((item) => [item.name, itemsOf(assignedValue(shell, item)).join(' ')]),
  );
  const status = redirected(
    shell,
    command.redirects,
    () => dispatch(shell, argv, variables, runBody),
    argv[0] === 'exec',
  );
  return command.redirects.some(mayFail) ? undefined : shell.unlessGuessed(status, guesses);
}

import { isKnown } from '../../../holes.ts';
import { External, List, listOf, optionOf, textOf, textsOf, truthOf, type Value } from '../../values.ts';
import type { Call } from './model.ts';

/** The handler of a subcommand that the process's own arguments do not name. */
export interface Dormant {
  readonly names: readonly string[];
  readonly call: Call;
}

/** The methods of commander, cac and sade that return the command that is being described. */
const CHAIN =
  /^(commander|cac|sade)\b.*\.(command|alias(es)?|action|parse(Async)?|(required|add)?[oO]ption|(add)?[aA]rguments?|describe|description|summary|example|usage|version|name|allow\w+|addHelpText|hook)$/;

const selects = (words: readonly string[], names: readonly string[]): boolean =>
  words.some((word) => !isKnown(word) || names.includes(word));

/** Undefined for a command that may run without being named. */
function namesOf(call: Call, earlier: readonly Value[] = []): List | undefined {
  const declared = call.args.flatMap((arg) => (arg instanceof List ? arg.items : [arg]));
  const names = (call.method === 'command' ? declared.slice(0, 1) : declared).flatMap(textsOf);
  const isDefault = ['isDefault', 'default'].some((key) => truthOf(optionOf(call.options, key)) !== false);
  if (isDefault || !names.every((name) => isKnown(name) && /^\w/.test(name))) return undefined;
  const aliases = optionOf(call.options, 'alias');
  const others = aliases instanceof List ? aliases.items : textsOf(aliases ?? '');
  return new List([...earlier, ...names.map((name) => name.split(' ')[0]), ...others]);
}

function describeCommand(call: Call): Value {
  const { machine, method, callee, args } = call;
  const library = callee?.name.match(/^\w+/)?.[0];
  const names = callee?.held instanceof List ? callee.held.items.map(textOf) : undefined;
  const command = (held: Value): External => new External(`${library}.command()`, held);
  const isCommander = library === 'commander';
  // Given a description, commander declares a separate program and returns the parent.
  if (method === 'command') return command(isCommander && typeof args[1] === 'string' ? callee?.held : namesOf(call));
  if (names && method.startsWith('alias')) return command(namesOf(call, names));
  if (names && method === 'action' && !selects(machine.args, names)) machine.dormant.push({ names, call });
  else if (method.startsWith('parse')) {
    // Code may parse other words than the process's own, as tests do.
    const given = args.length > 0 ? listOf(args[0]).items.flatMap(textsOf) : [];
    const words = isCommander && names ? [...given, ...names] : given;
    for (const handler of machine.dormant) if (selects(words, handler.names)) handler.call.callBack();
  } else call.unfollowed();
  return command(callee?.held);
}

/** A program registers a handler for each of its subcommands, and runs only the one that it is given. */
export const SUBCOMMANDS = { pattern: CHAIN, call: describeCommand };

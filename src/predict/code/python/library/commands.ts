import { OPAQUE } from '../../../holes.ts';
import { Bag, External, List, Native, textOf, type Value } from '../../values.ts';
import type { Machine } from '../machine.ts';
import { copyInto } from '../members.ts';
import { Func } from '../objects.ts';
import { itemsOf } from '../operators.ts';
import { Call, type Models } from './model.ts';
import { type Declared, declaredBy, parseWords } from './options.ts';

/** An `argparse.ArgumentParser`. Groups and the object that adds subcommands are the parser itself. */
class Parser extends Bag {
  readonly #declared: Declared[] = [];
  readonly #commands = new Map<string, Parser>();
  readonly #defaults = new Bag();
  #commandName = '';

  constructor() {
    super();
    const methods: Models = {
      add_argument: (call) => this.#declared.push(declaredBy(call)),
      'add_argument_group add_mutually_exclusive_group': () => this,
      add_subparsers: (call) => {
        this.#commandName = textOf(call.keyword('dest') ?? '');
        return this;
      },
      add_parser: (call) => this.#commands.set(call.text(0), new Parser()).get(call.text(0)),
      set_defaults: ({ machine, keywords }) => copyInto(machine, this.#defaults, keywords) ?? null,
      parse_args: (call) => this.#parse(wordsFor(call), call.machine),
      parse_known_args: (call) => new List([this.#parse(wordsFor(call), call.machine), new List([OPAQUE], false)]),
    };
    for (const [names, model] of Object.entries(methods)) {
      for (const name of names.split(' ')) this.define(name, new Native(name, model));
    }
  }

  #parse(words: readonly string[], machine: Machine): Bag {
    const { values, rest } = parseWords(this.#declared, words, [...this.#commands.keys()]);
    for (const [name, { value }] of this.#defaults.cells) if (!values.own(name)) values.define(name, value);
    const [command = '', ...inner] = rest;
    const parser = this.#commands.get(command);
    values.define(this.#commandName, command || null);
    if (parser) copyInto(machine, values, parser.#parse(inner, machine));
    return values;
  }
}

function wordsFor(call: Call): readonly string[] {
  const given = call.arg(0, 'args');
  return given === undefined ? call.machine.args : itemsOf(given).items.map(textOf);
}

/** The commands that click's or typer's decorators have been given, by name. */
function commandsOf(machine: Machine, library: RegExp): Map<string, Func> {
  // Their definitions may still be waiting for someone to want them.
  for (const { text, scope } of machine.loader.modules) {
    for (const [, name = ''] of text.matchAll(/^@\w+\.(?:command|group)\b[\s\S]{0,4000}?^def (\w+)/gm)) {
      void scope.cells.get(name)?.value;
    }
  }
  const marked = machine.registered.filter(
    ({ mark }) => library.test(mark.name) && /^(command|group)$/.test(mark.method),
  );
  return new Map(marked.map(({ mark, func }) => [textOf(mark.arg(0, 'name') ?? func.name.replaceAll('_', '-')), func]));
}

function runClick(func: Func, words: readonly string[], machine: Machine): void {
  const commands = func.marked(/group$/) ? commandsOf(machine, /click\./) : new Map<string, Func>();
  const declared = func.marks.filter(({ method }) => method === 'option' || method === 'argument').map(declaredBy);
  const { values, rest } = parseWords(declared.reverse(), words, [...commands.keys()]);
  machine.caller.enter(func, new Call(machine, new List([]), values));
  const next = commands.get(rest[0] ?? '');
  if (next) runClick(next, rest.slice(1), machine);
}

/** Calls a click command, which takes its arguments from the command line. */
export function runCommand(func: Func, call: Call): Value {
  runClick(func, wordsFor(call), call.machine);
  return null;
}

/** A parameter with a default is an option, and one without is an operand. */
function runTyper(func: Func | undefined, words: readonly string[], machine: Machine): Value {
  if (!func) return null;
  const declared = machine.caller.parametersOf(func).map(({ name, fallback: node }): Declared => {
    const given = node && machine.evaluate(node, func.scope);
    const isOperand = !node || (given instanceof External && given.name === 'typer.Argument');
    const fallback = given instanceof External ? given.held : given;
    const flags = isOperand ? [] : [`--${name.replaceAll('_', '-')}`];
    return { name, flags, fallback, stores: typeof fallback === 'boolean' ? true : undefined };
  });
  return machine.caller.enter(func, new Call(machine, new List([]), parseWords(declared, words, []).values));
}

export const COMMANDS: Models = {
  'argparse.ArgumentParser': () => new Parser(),
  'typer.{Option,Argument}': (call) => new External(call.name, call.arg(0, 'default')),
  'typer.run': ({ machine, args }) =>
    runTyper(
      args.find((arg) => arg instanceof Func),
      machine.args,
      machine,
    ),
  'typer.Typer()'({ machine }) {
    const commands = commandsOf(machine, /^typer\./);
    const at = machine.args.findIndex((word) => commands.has(word));
    const only = commands.size === 1 ? [...commands.values()][0] : undefined;
    return runTyper(commands.get(machine.args[at] ?? '') ?? only, machine.args.slice(at + 1), machine);
  },
};

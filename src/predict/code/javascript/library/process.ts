import { type ParseArgsConfig, parseArgs } from 'node:util';
import { isSecretName } from '../../../../effects/secrets.ts';
import type { Context } from '../../../context.ts';
import { derived, isKnown, OPAQUE, PLAIN } from '../../../holes.ts';
import { findProgram } from '../../../programs.ts';
import { fromData, toData } from '../../data.ts';
import { isEnvironment, loadDotenv, shown } from '../../environment.ts';
import { Bag, List, listOf, optionOf, taintOf, textOf, truthOf, type Value } from '../../values.ts';
import type { Machine } from '../machine.ts';
import type { Call, Models } from './model.ts';
import { pathsOf } from './paths.ts';

const nodePath = ({ cx }: Machine): string => findProgram(cx, 'node') ?? 'node';

function argv(machine: Machine): List {
  const { main, args } = machine;
  return new List([nodePath(machine), ...(main ? [main.path] : []), ...args]);
}

/** Members of the runtime that are data. */
export const PROPERTIES: Readonly<Record<string, (machine: Machine) => Value>> = {
  'process.env': ({ env }) => env,
  'process.argv': argv,
  'Deno.args': ({ args }) => new List(args),
  'process.execPath': nodePath,
  'process.platform': () => process.platform,
  'process.pid': () => PLAIN,
  'process.stdin': ({ cx }) => derived(cx.stdin),
  'process.mainModule': ({ main }) => main?.object,
  'require.main': ({ main }) => main?.object,
  'path.sep': () => '/',
  'path.delimiter': () => ':',
  'os.EOL': () => '\n',
};

/** The first argument. If it is the environment, which is about to be listed, its token-like variables are filled in. */
export function spelledOut(call: Call, read = (name: string): Value => call.cx.env(name)): Value {
  const [object] = call.args;
  if (!isEnvironment(object)) return object;
  const names = Object.keys(call.cx.analysis.snapshot.environment).filter(isSecretName);
  const copy = new Bag(Object.fromEntries(names.map((name) => [name, read(name)])));
  call.machine.copy(copy, object);
  return copy;
}

function parseArguments(call: Call): Value {
  const args = optionOf(call.args[0], 'args');
  const words = args === undefined ? call.machine.args : listOf(args).items.map(textOf);
  if (words.some((word) => !isKnown(word.charAt(0)))) return OPAQUE;
  try {
    return fromData(parseArgs({ ...(toData(call.args[0]) as ParseArgsConfig), args: [...words] }));
  } catch {
    // Either the code would throw here too, or its options have unknown parts.
    return OPAQUE;
  }
}

export const printed = (cx: Context, values: readonly Value[]): string =>
  `${values.map((value) => shown(cx, value)).join(' ')}\n`;

function configureDotenv({ machine, cx, options }: Call): Bag {
  const path = optionOf(options, 'path');
  const paths = path === undefined ? undefined : (path instanceof List ? path.items : [path]).flatMap(pathsOf);
  return new Bag({ parsed: loadDotenv(machine, cx, paths, truthOf(optionOf(options, 'override'))) }, OPAQUE);
}

export const PROCESS: Models = {
  '{dotenv,@dotenvx/dotenvx,dotenv-flow,dotenv-safe}.config': configureDotenv,
  'process.loadEnvFile': ({ machine, cx, args }) =>
    void loadDotenv(machine, cx, args.length > 0 ? pathsOf(args[0]) : undefined),
  'util.parseArgs': parseArguments,
  'dotenv.parse util.parseEnv': ({ args }) => taintOf(args),
  'environment.get': ({ machine, args, site }) => machine.get(machine.env, args[0], site),
};

function print({ machine }: Call, text: string): undefined {
  if (!machine.isQuiet) machine.cx.print(machine.branches.isCertain ? text : derived(text));
}

export const OUTPUT: Models = {
  'console.{log,info,debug,dir,table}': (call) => print(call, printed(call.machine.cx, call.args)),
  'process.stdout.write': (call) => print(call, shown(call.machine.cx, call.args[0])),
  'console.{error,warn,trace} process.stderr.write': ({ machine: { cx }, args }) => void cx.disclose(printed(cx, args)),
};

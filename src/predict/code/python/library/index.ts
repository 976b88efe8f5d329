import { toData } from '../../data.ts';
import { tableOf } from '../../table.ts';
import { Bag, External, List, optionsOf, type Single, type Value } from '../../values.ts';
import { attributeOf, MAX_NAME_LENGTH } from '../members.ts';
import { Class, Instance, isDict } from '../objects.ts';
import { BUILT_INS } from './builtins.ts';
import { CHILDREN } from './children.ts';
import { callOnDict, callOnList } from './collections.ts';
import { COMMANDS } from './commands.ts';
import { EVALUATION } from './evaluation.ts';
import { callOnPath, FILES, LOOKS, saverNamed } from './files.ts';
import { HANDLES } from './handles.ts';
import type { Call, Model } from './model.ts';
import { NETWORK } from './network.ts';
import { OUTPUT } from './output.ts';
import { PATHS } from './paths.ts';
import { PATTERNS } from './patterns.ts';
import { callService, SERVICE_CLIENT, SERVICES } from './services.ts';
import { callOnText } from './strings.ts';
import { fakesNetwork, TESTING } from './testing.ts';

interface Table {
  readonly models: Map<string, Model>;
  readonly effects: Set<Model>;
  /** The top-level packages that have models. */
  readonly packages: Set<string>;
}

let table: Table | undefined;

export function libraryTable(): Table {
  if (table) return table;
  const acting = [CHILDREN, FILES, HANDLES, NETWORK, SERVICES];
  const models = tableOf(BUILT_INS, COMMANDS, EVALUATION, LOOKS, OUTPUT, PATHS, PATTERNS, TESTING, ...acting);
  const packages = new Set(
    [...models.keys()].filter((name) => name.includes('.')).map((name) => name.split('.')[0] as string),
  );
  table = { models, packages, effects: new Set(acting.flatMap(Object.values<Model>)) };
  return table;
}

function runCommands({ machine, keywords }: Call, keyword: string, isWanted: (name: string) => boolean): void {
  const entries = optionsOf(keywords.own(keyword)).flatMap((table) => (table instanceof Bag ? [...table.cells] : []));
  for (const type of entries.flatMap(([name, { value }]) => (isWanted(name) ? optionsOf(value) : []))) {
    if (type instanceof Class)
      machine.branches.maybe(() => machine.caller.invoke(attributeOf(machine, new Instance(type), 'run'), []));
  }
}

function handOver(call: Call): void {
  const { machine, list, keywords } = call;
  machine.effects++;
  machine.handlers[call.name]?.({
    cx: call.cx,
    args: toData(list) as unknown[],
    keywords: toData(keywords) as Record<string, unknown>,
    runCommands: (keyword, isWanted) => runCommands(call, keyword, isWanted),
  });
}

export function callExternal(call: Call): Value {
  const { machine, name } = call;
  const fake = machine.mocks.fakeFor(name);
  if (fake !== undefined) return fake instanceof External ? call.unfollowed() : machine.caller.call(fake, call);
  const { models, effects } = libraryTable();
  const model = models.get(name) ?? (name.startsWith(SERVICE_CLIENT) ? callService : saverNamed(name));
  if (Object.hasOwn(machine.handlers, name)) handOver(call);
  else if (model) {
    if (effects.has(model)) machine.effects++;
    return model(call);
  } else if (fakesNetwork(name)) machine.mocks.goOffline();
  // An assertion is given functions that it compares, or expects to fail.
  else if (!call.method.startsWith('assert')) call.unfollowed();
  return new External(`${name}()`.slice(0, MAX_NAME_LENGTH), call.callee?.held);
}

/** A method of a text, a path, a list or a dictionary. Undefined for anything else. */
export function callBuiltInMethod(self: Single, name: string, call: Call): Value {
  if (self instanceof List) return callOnList(self, name, call);
  if (isDict(self)) return callOnDict(self, name, call);
  if (typeof self !== 'string') return undefined;
  const result = callOnPath(self, name, call);
  return result === undefined ? callOnText(self, name, call) : result;
}

import { isBuiltin } from 'node:module';
import { unescape as percentDecoded } from 'node:querystring';
import { OPAQUE } from '../../../holes.ts';
import { loadDotenv } from '../../environment.ts';
import { tableOf } from '../../table.ts';
import { External, Native, type Value } from '../../values.ts';
import type { Machine } from '../machine.ts';
import type { Site } from '../scope.ts';
import { CHILDREN } from './children.ts';
import { EVALUATION, LOADING } from './evaluation.ts';
import { FILES, LOOKS } from './files.ts';
import { LANGUAGE } from './language.ts';
import type { Call, Model } from './model.ts';
import { listenOnPort, NETWORK, SERVERS } from './network.ts';
import { OBJECTS } from './objects.ts';
import { PATHS } from './paths.ts';
import { OUTPUT, PROCESS, PROPERTIES } from './process.ts';
import { AWS, DATABASES } from './services.ts';
import { SUBCOMMANDS } from './subcommands.ts';
import { TASKS } from './tasks.ts';
import { callTestFunction, TESTING } from './testing.ts';

/** Other names for the same thing. */
const ALIASES: Readonly<Record<string, string>> = {
  'fs/promises': 'fs',
  'fs.promises': 'fs',
  'fs-extra': 'fs',
  'fs-extra/esm': 'fs',
  'graceful-fs': 'fs',
  'path/posix': 'path',
  'path.posix': 'path',
  pathe: 'path',
  'stream/promises': 'stream',
  'stream.promises': 'stream',
  'url.URL': 'URL',
  'buffer.Buffer': 'Buffer',
  global: 'globalThis',
  'vitest.vi': 'vi',
  '@jest/globals.jest': 'jest',
  'grunt.file.write': 'fs.writeFileSync',
  'grunt.file.mkdir': 'fs.mkdirSync',
  'grunt.file.copy': 'fs.copyFileSync',
  'grunt.file.delete': 'fs.removeSync',
  'grunt.file.readJSON': 'fs.readJsonSync',
  'zx.$': '$',
  'zx.fs': 'fs',
  'zx.path': 'path',
  'zx.os': 'os',
  'zx.fetch': 'fetch',
  'Bun.$': '$',
  'bun.$': '$',
  'Deno.env': 'process.env',
};

const MAX_NAME_LENGTH = 120;

let tables: { readonly values: Map<string, Model>; readonly effects: Map<string, Model> } | undefined;

const canonical = (name: string): string => (Object.hasOwn(ALIASES, name) ? (ALIASES[name] as string) : name);

export function memberName({ name }: External, key: string): string {
  return name === 'globalThis' ? key : `${name}.${key}`.slice(0, MAX_NAME_LENGTH);
}

/** A global or a member of a library, unless the code has put something else there. */
export function externalNamed(machine: Machine, given: string, held?: Value): Value {
  const name = canonical(given);
  if (machine.replaced.has(name)) return machine.replaced.get(name);
  return Object.hasOwn(PROPERTIES, name) ? PROPERTIES[name]?.(machine) : new External(name, held);
}

/** A built-in or third-party module. Its code is not read. */
export function packageNamed(machine: Machine, specifier: string, site: Site): Value {
  const [, inline] = /^data:[^,;]*,(.*)$/s.exec(specifier) ?? [];
  if (inline !== undefined) {
    machine.loader.runInline(machine.contextAt(site), percentDecoded(inline), site);
    return OPAQUE;
  }
  if (/^(https?|data):/.test(specifier)) {
    const cx = machine.contextAt(site);
    if (specifier.startsWith('http')) cx.connect(specifier);
    cx.unknown(specifier.startsWith('http') ? 'DOWNLOADED_CODE' : 'DECODED_CODE', specifier);
    return OPAQUE;
  }
  const name = canonical(specifier.replace(/^(node|npm):/, ''));
  if (/^dotenv\/config(\.js)?$/.test(name)) loadDotenv(machine, machine.contextAt(site));
  return new External(name === 'test' && isBuiltin(specifier) ? 'node:test' : name);
}

function isMocked({ mocks }: Machine, name: string): boolean {
  return mocks.has(name) || mocks.has(name.replace(/[.(].*/, ''));
}

export function callExternal(callee: External, call: Call): Value {
  tables ??= {
    values: tableOf<Model>(LANGUAGE, LOADING, LOOKS, OBJECTS, PATHS, PROCESS, OUTPUT, TESTING),
    effects: tableOf(CHILDREN, FILES, NETWORK, DATABASES, EVALUATION, TASKS),
  };
  const { name, held } = callee;
  const { machine } = call;
  const isFake = isMocked(machine, name);
  const model = callee instanceof Native ? callee.model : isFake ? undefined : tables.values.get(name);
  if (model) return model(call);
  if (SUBCOMMANDS.pattern.test(name) && !machine.isQuiet) return SUBCOMMANDS.call(call);
  // Configuration wrappers return what they are given.
  if (/\.define\w*(Config|Project|Workspace)$/.test(name)) return call.args[0];
  const effect = tables.effects.get(name) ?? [SERVERS, AWS].find(({ pattern }) => pattern.test(name))?.call;
  if (effect && !isFake && !machine.isQuiet) {
    machine.effects++;
    return effect(call);
  }
  if (name.endsWith('.listen') && !isFake) listenOnPort(call);
  else if (!machine.isQuiet && !callTestFunction(name, call)) call.unfollowed();
  return new External(`${name}()`.slice(0, MAX_NAME_LENGTH), held);
}

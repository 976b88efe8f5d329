import { carries, DECODED, derived, isKnown, OPAQUE, PLAIN, plainFrom } from '../../../holes.ts';
import { fromData, toData } from '../../data.ts';
import {
  bounded,
  concat,
  each,
  listOf,
  Native,
  oneOf,
  optionsOf,
  taintOf,
  textOf,
  truthOf,
  type Value,
} from '../../values.ts';
import type { Call, Models } from './model.ts';
import { spelledOut } from './process.ts';

function parseJson(text: string): Value {
  try {
    return fromData(JSON.parse(text));
  } catch {
    return derived(text);
  }
}

function stringifyJson(call: Call): string {
  return bounded(JSON.stringify(toData(spelledOut(call))) ?? OPAQUE);
}

function promise(call: Call): Value {
  const results: Value[] = [];
  const resolve = new Native<Call>('resolve', ({ args }) => void results.push(args[0]));
  call.invoke(call.args[0], [resolve, OPAQUE]);
  return results.length > 0 ? oneOf(results) : OPAQUE;
}

function toNumber({ args: [value] }: Call): Value {
  return each(value, (option) => (/^\d+$/.test(textOf(option)) ? Number(option) : option === undefined ? 0 : PLAIN));
}

function raw({ args: [pieces, ...values] }: Call): Value {
  const [first, ...rest] = listOf(optionsOf(pieces).map((list) => listOf(list).own('raw'))[0]).items;
  return rest.reduce<Value>((text, piece, index) => concat(concat(text, values[index]), piece), first);
}

export const LANGUAGE: Models = {
  String: ({ args }) => each(args[0], textOf),
  'String.raw': raw,
  'Number parseInt Number.parseInt': toNumber,
  Boolean: ({ args }) => truthOf(args[0]) ?? PLAIN,
  'JSON.parse': ({ args }) => each(args[0], (text) => parseJson(textOf(text))),
  'JSON.stringify': stringifyJson,
  Promise: promise,
  atob: (call) => derived(DECODED, call.text(0)),
  'Buffer.from Buffer'(call) {
    if (/^(base64|base64url|hex)$/.test(call.text(1))) return derived(DECODED, call.text(0));
    return each(call.args[0], textOf);
  },
  'btoa encodeURIComponent'(call) {
    const text = call.text(0);
    return /^[\w.-]*$/.test(text) && call.method !== 'btoa' ? text : plainFrom(text);
  },
  'encodeURI decodeURI decodeURIComponent': (call) =>
    call.text(0).includes('%') ? derived(call.text(0)) : call.args[0],
  'Buffer.concat util.format URLSearchParams querystring.stringify TextDecoder().decode stream.Readable.{from,fromWeb}':
    ({ args }) => taintOf(args),
  'zlib.{gunzip,inflate,inflateRaw,unzip,brotliDecompress}Sync'(call) {
    const text = call.text(0);
    return isKnown(text) || carries(text, 'decoded') ? DECODED : derived(text);
  },
  'Date.now Date().{getTime,toISOString} Math.{random,floor,ceil,round,min,max} crypto.{randomUUID,randomBytes}': () =>
    PLAIN,
};

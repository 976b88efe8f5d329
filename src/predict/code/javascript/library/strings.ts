import { derived, isKnown, OPAQUE, PLAIN, plainFrom } from '../../../holes.ts';
import { fromData } from '../../data.ts';
import { bounded, isUnknown, List, taintOf, type Value } from '../../values.ts';
import type { Call } from './model.ts';

const COMPUTED = /^(slice|substring|substr|at|charAt|concat|split|replace|replaceAll|match|to(Lower|Upper)Case)$/;
const QUESTIONS = /^(includes|startsWith|endsWith|indexOf|lastIndexOf|search|charCodeAt|localeCompare)$/;
const KEEPS_HOLES = /^(trim|trimStart|trimEnd|toString|valueOf|normalize|text)$/;
const MAX_QUANTIFIERS = 2;
const MAX_MATCHED_LENGTH = 300;
const MAX_COMPUTED_LENGTH = 4096;

/** A pattern that we may run on short text, since it cannot backtrack for long. Any other is unknown. */
export function safeRegExp(source: string, flags: string): Value {
  const bare = source.replace(/\\.|\[(\\.|[^\]\\])*\]/g, 'x').replaceAll('(?', '(');
  if (bare.length > 80 || /\)[*+{]/.test(bare) || (bare.match(/[*+{?]/g)?.length ?? 0) > MAX_QUANTIFIERS) return OPAQUE;
  try {
    return new RegExp(source, flags);
  } catch {
    return OPAQUE;
  }
}

export function testRegExp(pattern: RegExp, text: Value): Value {
  return typeof text === 'string' && isKnown(text) && text.length < MAX_MATCHED_LENGTH
    ? text.search(pattern) >= 0
    : PLAIN;
}

function canCompute(text: string, args: readonly Value[]): boolean {
  const isConstant = (arg: Value): boolean => {
    if (arg instanceof RegExp) return text.length < MAX_MATCHED_LENGTH;
    return typeof arg === 'string' ? isKnown(arg) && arg.length < MAX_COMPUTED_LENGTH : typeof arg === 'number';
  };
  return text.length < MAX_COMPUTED_LENGTH && args.every(isConstant);
}

function compute(text: string, method: string, args: readonly Value[]): Value {
  try {
    const result: unknown = Reflect.apply(Reflect.get(String.prototype, method), text, args);
    return typeof result === 'string' ? bounded(result) : fromData(result);
  } catch {
    // The code itself would throw here, as `replaceAll` does with a pattern that is not global.
    return OPAQUE;
  }
}

/** A method of a string, or of a value of unknown type such as a response or a stream. */
export function callOnText(text: string, method: string, call: Call): Value {
  const { args } = call;
  const isComputable = canCompute(text, args);
  if (QUESTIONS.test(method)) return isComputable && isKnown(text) ? compute(text, method, args) : PLAIN;
  if (method === 'toString' && /^(base64|hex)/.test(call.text(0))) return plainFrom(text);
  if (KEEPS_HOLES.test(method)) return method.startsWith('trim') ? compute(text, method, []) : text;
  if (COMPUTED.test(method) && isComputable && isKnown(text)) return compute(text, method, args);
  if (method.startsWith('replace') && isComputable && !isUnknown(text)) return compute(text, method, args);
  if (method === 'split' && isComputable && !isUnknown(text)) return compute(text, method, args);
  if (method === 'split') return new List([derived(text)], false);
  if (method === 'pipe') {
    call.machine.caller.callMethod(args[0], 'write', [derived(text)], call.site);
    return args[0];
  }
  call.callBack(derived(text));
  if (text === PLAIN && COMPUTED.test(method)) return PLAIN;
  return COMPUTED.test(method) ? taintOf([text, ...args]) : derived(text);
}

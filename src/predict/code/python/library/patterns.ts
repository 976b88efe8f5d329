import { runInNewContext } from 'node:vm';
import { derived, isKnown } from '../../../holes.ts';
import { withEscapes } from '../../../printing.ts';
import { External, List, listOf, type Value } from '../../values.ts';
import type { Call, Models } from './model.ts';

/** A pattern from the code may backtrack for ever. */
const TIMEOUT_MS = 100;
const MAX_RESULT_LENGTH = 1024 * 1024;
const FLAGS = { i: 2, m: 8, s: 16 } as const;

/** The same pattern for JavaScript. What it has no way to say is left to fail there. */
function translated(pattern: string, flags: number): RegExp {
  const [, inline = '', body = ''] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(pattern) ?? [];
  const letters = Object.entries(FLAGS).flatMap(([letter, bit]) =>
    flags & bit || inline.includes(letter) ? letter : [],
  );
  const changes: Readonly<Record<string, string>> = {
    '\\A': '(?<![^])',
    '\\Z': '(?![^])',
    '(?P<': '(?<',
    $: letters.includes('m') ? '$' : '(?=\\n?$)',
  };
  const source = body.replace(/\\.|\[\^?(?:\\.|[^\]\\])*\]|\(\?P<|\$/gs, (part) => changes[part] ?? part);
  return new RegExp(source, `g${letters.join('')}`);
}

function expanded(template: string, match: RegExpExecArray): string {
  return template.replace(/\\(?:g<(\w+)>|([1-9]\d?)|.)/gs, (all, name?: string, number?: string) => {
    const group = name ?? number;
    return group === undefined ? withEscapes(all) : (match[Number(group)] ?? match.groups?.[group] ?? '');
  });
}

function replaceMatches(text: string, pattern: RegExp, template: string, most: number): string {
  let [result, from, count] = ['', 0, 0];
  for (const match of text.matchAll(pattern)) {
    result += text.slice(from, match.index) + expanded(template, match);
    from = match.index + match[0].length;
    if (result.length > MAX_RESULT_LENGTH) return derived(text);
    if (++count === most) break;
  }
  return result + text.slice(from);
}

/** `re.sub`, computed so that a file which is edited with it and then run can be read. */
function substitute(call: Call, flags: Value): Value {
  const [pattern, template, text, count] = [
    call.arg(0),
    call.arg(1, 'repl'),
    call.arg(2, 'string'),
    call.arg(3, 'count') ?? 0,
  ];
  if (typeof pattern !== 'string' || typeof template !== 'string' || typeof text !== 'string') return call.taint;
  if (typeof flags !== 'number' || typeof count !== 'number' || !isKnown(pattern + text)) return call.taint;
  try {
    const work = (): string => replaceMatches(text, translated(pattern, flags), template, count);
    return runInNewContext('work()', { work }, { timeout: TIMEOUT_MS }) as string;
  } catch {
    return call.taint;
  }
}

export const PATTERNS: Models = {
  're.sub': (call) => substitute(call, call.arg(4, 'flags') ?? 0),
  're.compile': (call) => new External('re.Pattern', new List([call.arg(0), call.arg(1, 'flags') ?? 0])),
  're.Pattern.sub'(call) {
    const [pattern, flags] = listOf(call.callee?.held).items;
    return substitute(call.after([pattern]), flags);
  },
  're{,.Pattern}.{subn,findall,search,match,split}': (call) => call.taint,
  're.escape': (call) => call.text(0).replace(/[^\w\u0080-\uffff]/g, '\\$&'),
};

import type { Context } from '../../context.ts';
import { anyOf, OPAQUE } from '../../holes.ts';
import { takenArms } from './arms.ts';
import type { Routine, Unit } from './program.ts';
import { flatten, is, nextOf, split, type Token } from './tokens.ts';
import { type Call, Child, isList, type Library, textOf, type Value, wordsOf } from './values.ts';

const MAX_DEPTH = 12;
/** A function is followed for this many different lists of arguments, and then once with unknown ones. */
const MAX_VISITS = 12;
/** Past this many in one prediction, tests and `main` are still read, but not the functions that they call. */
const MAX_EXPRESSIONS = 150_000;
const KEYWORDS = /^(if|else|in|return|match|switch|case|for|while|range|go|defer|func|unsafe|move|async)$/;

interface Scope {
  readonly unit: Unit;
  readonly variables: Map<string, Value>;
}

interface Cursor extends Scope {
  readonly tokens: readonly Token[];
  at: number;
}

/**
 * Reads Rust or Go without parsing it: every call in each function that is reached, with the text of literals,
 * variables and arguments carried along. Types and conditions are ignored, so every branch counts.
 */
export class Skim {
  readonly #cx: Context;
  readonly #library: Library;
  readonly #argv: readonly string[];
  readonly #visits = new Map<Routine, Map<string, Value>>();
  readonly #children = new Set<Child>();
  readonly #env: Record<string, string> = {};
  readonly #work: { expressions: number };
  #depth = 0;

  constructor(cx: Context, library: Library, argv: readonly string[]) {
    this.#cx = cx;
    this.#library = library;
    this.#argv = argv;
    this.#work = cx.memo('skim work', () => ({ expressions: 0 }));
  }

  run(routines: readonly Routine[]): void {
    for (const routine of routines) this.#enter(routine, []);
    // A child that was handed to code which is not followed is most likely started there.
    for (const child of this.#children) if (!child.hasStarted) child.start();
  }

  #enter(routine: Routine, given: readonly Value[]): Value {
    const visits = this.#visits.get(routine) ?? new Map<string, Value>();
    this.#visits.set(routine, visits);
    const args = visits.size < MAX_VISITS ? given : [];
    const key = JSON.stringify(visits.size < MAX_VISITS ? [args, this.#env] : []);
    if (visits.has(key) || this.#depth >= MAX_DEPTH) return visits.get(key) ?? OPAQUE;
    if (this.#depth > 0 && this.#work.expressions > MAX_EXPRESSIONS) {
      this.#cx.unknown('PROJECT_CODE', 'more calls than are followed');
      return OPAQUE;
    }
    this.#cx.analysis.budget.spend();
    visits.set(key, OPAQUE);
    const { parameters, isVariadic, body, unit } = routine;
    const variables = new Map(parameters.map((name, index) => [name, args[index] ?? OPAQUE]));
    if (isVariadic) variables.set(parameters.at(-1) ?? '', wordsOf(args.slice(parameters.length - 1)));
    this.#depth++;
    const result = this.#block(body, { unit, variables });
    this.#depth--;
    if (!(result instanceof Child)) visits.set(key, result);
    return result;
  }

  /** Its value is what it returns last, or else its last expression. */
  #block(tokens: readonly Token[], { unit, variables }: Scope): Value {
    const cursor: Cursor = { unit, variables, tokens, at: 0 };
    let last: Value = OPAQUE;
    let returned: Value | undefined;
    while (cursor.at < tokens.length) {
      const isReturned = is(tokens[cursor.at - 1], 'return');
      if (this.#assignment(cursor)) continue;
      last = this.#sum(cursor);
      if (isReturned) returned = last;
    }
    return returned ?? last;
  }

  #assignment(cursor: Cursor): boolean {
    const { tokens, at, variables } = cursor;
    const declares = is(tokens[at], 'let') || is(tokens[at], 'for');
    let end = declares ? nextOf(tokens, at, '=', ':=', 'in', ';', '{') : at + 1;
    if (end === undefined || tokens[at]?.kind !== 'word') return false;
    while (!declares && end < at + 8 && is(tokens[end], ',')) end += 2;
    const operator = tokens[end]?.kind === 'string' ? '' : (tokens[end]?.text ?? '');
    if (!(declares ? /^(:?=|in)$/ : /^[:+]?=$/).test(operator)) return false;
    const names = flatten(tokens.slice(at, end)).filter(({ text }) => /^(?!(let|mut|for|_)$)\w/.test(text));
    const name = (names.find(({ text }) => !/^(Ok|Some)$/.test(text)) ?? tokens[at])?.text ?? '';
    cursor.at = end + (is(tokens[end + 1], 'range') ? 2 : 1);
    const [before, value] = [variables.get(name), this.#sum(cursor)];
    if (is(tokens[at], 'for')) variables.set(name, isList(value) && value.length > 0 ? anyOf(value) : OPAQUE);
    else if (operator === '+=') variables.set(name, textOf(before ?? OPAQUE) + textOf(value));
    else if (operator === '=' && !declares && typeof before === 'string')
      variables.set(name, anyOf([before, textOf(value)]));
    else variables.set(name, value);
    return true;
  }

  #sum(cursor: Cursor): Value {
    this.#work.expressions++;
    let value = this.#chain(cursor);
    while (is(cursor.tokens[cursor.at], '+')) {
      cursor.at++;
      value = textOf(value) + textOf(this.#chain(cursor));
    }
    return value;
  }

  #list(group: Token, scope: Scope): Value[] {
    return split(group.inner.filter((token) => !is(token, '...'))).map((part) => this.#block(part, scope));
  }

  #chain(cursor: Cursor): Value {
    const { tokens } = cursor;
    while (['&', '*', 'mut'].some((prefix) => is(tokens[cursor.at], prefix))) cursor.at++;
    let value = this.#head(cursor);
    for (;;) {
      const [mark, name, after] = tokens.slice(cursor.at, cursor.at + 3);
      if (is(mark, '?')) cursor.at++;
      else if (!is(mark, '.') || name?.kind !== 'word') return value;
      else if (after && is(after, '(')) {
        cursor.at += 3;
        value = this.#method(cursor, value, name, this.#list(after, cursor));
      } else if (is(after, '=')) {
        cursor.at += 3;
        if (value instanceof Child) this.#library.assign?.(value, name.text, this.#head(cursor));
        return OPAQUE;
      } else {
        cursor.at += 2;
        if (name.text !== 'await') value = OPAQUE;
      }
    }
  }

  #head(cursor: Cursor): Value {
    const { tokens } = cursor;
    const token = tokens[cursor.at++];
    if (!token || token.kind === 'mark') return OPAQUE;
    if (token.kind === 'string') return token.text;
    if (token.kind === 'word') return KEYWORDS.test(token.text) ? OPAQUE : this.#name(cursor, token);
    if (token.text !== '[') return this.#block(takenArms(token.inner, this.#argv.slice(1)), cursor);
    const items = tokens[cursor.at + 1];
    if (token.inner.length > 0 || !items || !is(items, '{')) return wordsOf(this.#list(token, cursor));
    cursor.at += 2;
    return wordsOf(this.#list(items, cursor));
  }

  #name(cursor: Cursor, token: Token): Value {
    const { tokens, variables, unit } = cursor;
    const local = is(tokens[cursor.at], '::') ? undefined : variables.get(token.text);
    if (local !== undefined) return local;
    const parts = [token.text];
    const isPackage = !unit.constant(token.text) && token.text !== 'self';
    const continues = (mark?: Token): boolean => is(mark, '::') || (isPackage && parts.length === 1 && is(mark, '.'));
    for (; continues(tokens[cursor.at]) && tokens[cursor.at + 1]?.kind === 'word'; cursor.at += 2) {
      parts.push(tokens[cursor.at + 1]?.text ?? '');
    }
    const isMacro = is(tokens[cursor.at], '!') && tokens[cursor.at + 1]?.kind === 'group';
    const path = isMacro ? `${parts.at(-1)}!` : parts.slice(-2).join('.');
    const group = tokens[cursor.at + Number(isMacro)];
    if (!group || !(isMacro || is(group, '('))) {
      const constant = unit.constant(path);
      if (constant) return this.#enter(constant, []);
      // A function that is assigned or passed on is most likely called.
      const named = is(group, ':') ? undefined : unit.routine(path);
      if (named) this.#enter(named, []);
      return OPAQUE;
    }
    cursor.at += isMacro ? 2 : 1;
    return this.#call(cursor, token, path, this.#list(group, cursor));
  }

  #call(scope: Scope, token: Token, path: string, args: readonly Value[]): Value {
    const own = scope.unit.routine(path);
    if (own) return this.#enter(own, args);
    const call = this.#callAt(scope, token, args);
    const { functions, format } = this.#library;
    const formatted = format?.(path, call, (name) => textOf(scope.variables.get(name) ?? OPAQUE));
    const result = formatted ?? (Object.hasOwn(functions, path) ? functions[path]?.(call) : undefined) ?? OPAQUE;
    if (result instanceof Child) this.#children.add(result);
    return result;
  }

  #method(scope: Scope, receiver: Value, name: Token, args: readonly Value[]): Value {
    const result = this.#library.method(receiver, name.text, this.#callAt(scope, name, args));
    const own = result === undefined ? scope.unit.routine(`.${name.text}`) : undefined;
    return own ? this.#enter(own, args) : (result ?? OPAQUE);
  }

  /** Most calls have no effect, so their step is made only when it is wanted. */
  #callAt({ unit }: Scope, token: Token, args: readonly Value[]): Call {
    const outer = this.#cx;
    return {
      get cx() {
        return unit.listing.step(outer, token);
      },
      args,
      words: wordsOf(args),
      env: this.#env,
    };
  }
}

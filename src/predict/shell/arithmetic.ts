import { PLAIN } from '../holes.ts';
import type { ArithmeticExpression, WordPart } from './parse.ts';
import type { Shell } from './shell.ts';

/** Undefined when it cannot be computed. */
type Result = number | undefined;

const OPERATORS: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => Math.trunc(a / b),
  '%': (a, b) => a % b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  ',': (_, b) => b,
};

export function calculate(operator: string, a: Result, b: Result): Result {
  const result = a === undefined || b === undefined ? undefined : Number(OPERATORS[operator]?.(a, b));
  return Number.isSafeInteger(result) ? result : undefined;
}

export const decimal = (text: string): Result => (/^\s*-?(0|[1-9]\d{0,14})\s*$/.test(text) ? Number(text) : undefined);

export const numeral = (result: Result): string => (result === undefined ? PLAIN : String(result));

/** Bash runs a substitution inside a subscript even when it arrives as data, in a number or a variable's name. */
export function vetSubscript(shell: Shell, text: string): void {
  if (/\$\(|`/.test(text)) shell.here().unknown('COMPUTED_CODE', `a substitution inside ${text}`, true);
}

/** The number that text stands for in arithmetic: itself, or the value of the variable that it names. */
export function numberIn(shell: Shell, text: string, hops = 0): Result {
  vetSubscript(shell, text);
  if (hops < 4 && /^[A-Za-z_]\w*$/.test(text)) return numberIn(shell, shell.text(text) || '0', hops + 1);
  return decimal(text);
}

/** `expand` gives the text of parts such as `$x` and `$(date)`. */
export function evaluate(
  shell: Shell,
  expression: ArithmeticExpression | undefined,
  expand: (parts: readonly WordPart[]) => string,
): Result {
  const of = (inner: ArithmeticExpression): Result => evaluate(shell, inner, expand);
  const store = (target: ArithmeticExpression, result: Result): Result => {
    if (target.type === 'ArithmeticWord') shell.assign(target.value.replace(/\[.*/s, ''), [numeral(result)]);
    return result;
  };
  switch (expression?.type) {
    case undefined:
      return undefined;
    case 'ArithmeticGroup':
      return of(expression.expression);
    case 'ArithmeticCommandExpansion': {
      const { text, script, pos, end } = expression;
      return numberIn(shell, expand([{ type: 'CommandExpansion', text, script, pos, end }]));
    }
    case 'ArithmeticWord': {
      const { value, parts, pos, end } = expression;
      const simple = /^\$[\w#?]+$/.test(value)
        ? [{ type: 'SimpleExpansion', text: value, pos, end } as const]
        : undefined;
      const inner = parts ?? simple;
      return numberIn(shell, inner ? expand(inner) : value);
    }
    case 'ArithmeticUnary': {
      const { operator, operand, prefix } = expression;
      const before = of(operand);
      if (operator === '!') return calculate('==', before, 0);
      if (operator.length === 1) return calculate(operator, 0, before);
      const after = store(operand, calculate(operator.slice(1), before, 1));
      return prefix ? after : before;
    }
    case 'ArithmeticTernary': {
      const test = of(expression.test);
      if (test !== undefined) return of(test ? expression.consequent : expression.alternate);
      shell.paths.either([() => void of(expression.consequent), () => void of(expression.alternate)]);
      return undefined;
    }
    case 'ArithmeticBinary': {
      const { operator, left, right } = expression;
      if (operator === '=') return store(left, of(right));
      const first = of(left);
      if (operator === '&&' || operator === '||') {
        shell.paths.either([() => void of(right), () => undefined]);
        return undefined;
      }
      const assigns = operator.endsWith('=') && !(operator in OPERATORS);
      return assigns
        ? store(left, calculate(operator.slice(0, -1), first, of(right)))
        : calculate(operator, first, of(right));
    }
  }
}

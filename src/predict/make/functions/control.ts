import { derived, fill, isKnown } from '../../holes.ts';
import { vetCode } from '../../sources.ts';
import type { Make } from '../make.ts';
import { wordsOf } from '../syntax.ts';
import { automaticScope, type Variable } from '../variables.ts';
import type { Functions, MakeFunction } from './function.ts';

const ANY = Number.POSITIVE_INFINITY;

/** Text that is only holes may be empty, so it is followed both ways. */
function isTrue(make: Make, value: string): boolean {
  return fill(value, '') !== '' || (value !== '' && make.choices.pick([true, false]));
}

function expandWith(make: Make, values: readonly (readonly [string, string])[], body: string): string {
  return make.within({ scope: automaticScope(make.focus.scope, values) }, () => make.expand(body));
}

function foreach([name = '', list = '', body = '']: readonly string[], make: Make): string {
  const variable = make.expand(name).trim();
  const results = wordsOf(make.expand(list)).map((word) => expandWith(make, [[variable, word]], body));
  make.spend(results.reduce((length, result) => length + result.length, 0));
  return results.join(' ');
}

function letIn([names = '', list = '', body = '']: readonly string[], make: Make): string {
  const variables = wordsOf(make.expand(names));
  const words = wordsOf(make.expand(list));
  const share = (at: number): string => words.slice(at, at === variables.length - 1 ? undefined : at + 1).join(' ');
  return expandWith(
    make,
    variables.map((name, at) => [name, share(at)]),
    body,
  );
}

function intcmp([left = '', right = '', ...parts]: readonly string[], make: Make): string {
  const sides = [make.expand(left), make.expand(right)];
  const order = sides.every(isKnown) ? Math.sign(Number(sides[0]) - Number(sides[1])) : make.choices.pick([-1, 0, 1]);
  const [less, equal = '', greater = equal] = parts;
  if (less === undefined) return order === 0 ? (sides[0] as string).trim() : '';
  return make.expand([less, equal, greater][order + 1] ?? '');
}

/** Expands its arguments until one has the wanted truth. */
const until = (wanted: boolean): MakeFunction => ({
  least: 1,
  most: ANY,
  isLazy: true,
  apply(args, make) {
    let value = '';
    for (const arg of args) {
      value = make.expand(arg.trim());
      if (isTrue(make, value) === wanted) return wanted ? value : '';
    }
    return wanted ? '' : value;
  },
});

const about = (describe: (variable: Variable) => string, otherwise: string): MakeFunction => ({
  least: 1,
  apply([name = ''], make) {
    if (!isKnown(name)) return derived(name);
    const variable = make.lookUp(name);
    return variable ? describe(variable) : otherwise;
  },
});

function evaluate([text = '']: readonly string[], make: Make): string {
  vetCode(make.here(), text, '$(eval)');
  if (make.choices.isGuessing) make.variables.maybe(() => make.read(text));
  else make.read(text);
  return '';
}

export const CONTROL_FUNCTIONS: Functions = {
  if: {
    least: 2,
    most: 3,
    isLazy: true,
    apply: ([condition = '', then = '', otherwise = ''], make) =>
      make.expand(isTrue(make, make.expand(condition.trim())) ? then : otherwise),
  },
  or: until(true),
  and: until(false),
  intcmp: { least: 2, most: 5, isLazy: true, apply: intcmp },
  foreach: { least: 3, isLazy: true, apply: foreach },
  let: { least: 3, isLazy: true, apply: letIn },
  eval: { least: 1, apply: evaluate },
  value: about(({ text }) => text, ''),
  origin: about(({ origin }) => origin, 'undefined'),
  flavor: about(({ recursive }) => (recursive ? 'recursive' : 'simple'), 'undefined'),
};

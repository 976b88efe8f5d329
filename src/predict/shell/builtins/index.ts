import { PLAIN } from '../../holes.ts';
import { echoed, formatted, withEscapes } from '../../printing.ts';
import { Arguments, namesIn } from '../../tools/arguments.ts';
import { decimal } from '../arithmetic.ts';
import { testWords } from '../conditions.ts';
import type { Jump } from '../paths.ts';
import { STATUS } from '../shell.ts';
import type { Builtins } from './builtin.ts';
import { code, runTraps } from './code.ts';
import { directories } from './directories.ts';
import { assignNamed, variables } from './variables.ts';

const simple: Builtins = {
  'true :': () => true,
  false: () => false,
  'wait umask ulimit shopt setopt unsetopt emulate unalias disown fg bg jobs times dirs history complete compgen autoload zmodload rehash':
    () => undefined,
  test: ({ shell, words }) => testWords(shell, words),
  '[': ({ shell, words }) => testWords(shell, words.slice(0, -1)),

  echo({ shell, words }) {
    shell.cx.print(echoed(words));
    return true;
  },

  print({ shell, words }) {
    const args = new Arguments('print', words, { values: '-u -f -C -v', stopsAtOperand: true });
    const joined = args.operands.join(args.has('-l') ? '\n' : ' ');
    const line = (args.has('-r -R') ? joined : withEscapes(joined)) + (args.has('-n') ? '' : '\n');
    const text = args.has('-f') ? formatted([...args.values('-f'), ...args.operands]) : line;
    const variable = args.value('-v');
    if (variable === undefined) shell.cx.print(text);
    else assignNamed(shell, variable, text.replace(/\n$/, ''));
    return true;
  },

  printf({ shell, words }) {
    const args = new Arguments('printf', /^-[v-]/.test(words[0] ?? '') ? words : ['--', ...words], {
      values: '-v',
      stopsAtOperand: true,
    });
    const [variable, text] = [args.value('-v'), formatted(args.operands)];
    if (variable === undefined) shell.cx.print(text);
    else assignNamed(shell, variable, text);
    return true;
  },

  kill({ words, cx }) {
    const targets = words.filter(
      (word, index) => (index > 0 || !word.startsWith('-')) && word !== '--' && !/^-[sn]$/.test(words[index - 1] ?? ''),
    );
    if (!/^-[0lL]$/.test(words[0] ?? ''))
      for (const target of targets) cx().effect({ class: 'process', op: 'signal' }, target);
    return undefined;
  },

  'exit return': ({ shell, name, words }) => {
    const code = decimal(words[0] ?? (shell.text(STATUS) || PLAIN));
    if (name === 'exit') runTraps(shell, { isLastTime: false });
    shell.paths.jump(name as Jump, code === undefined ? undefined : code === 0);
    return undefined;
  },

  'break continue': ({ shell, name, words: [levels = '1'] }) => {
    shell.paths.jump(name as Jump, true, decimal(levels));
    return true;
  },
};

let byName: Map<string, Builtins[string]> | undefined;

export function builtinNamed(name: string): Builtins[string] | undefined {
  byName ??= new Map(
    Object.entries({ ...simple, ...code, ...directories, ...variables }).flatMap(([names, run]) =>
      namesIn(names).map((own) => [own, run] as const),
    ),
  );
  return byName.get(name);
}

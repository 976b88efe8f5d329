import type { Context } from '../../context.ts';
import type { Rule } from '../define.ts';
import { createEnvironment } from './environment.ts';
import { pip } from './pip.ts';

/** Stand-ins for library calls, by their dotted names. */
export type Handlers = Record<
  string,
  (call: { cx: Context; args: unknown[]; keywords: Record<string, unknown> }) => void
>;

const MODULES: Readonly<Record<string, Rule>> = {
  pip,
  venv: {
    values: '--prompt',
    expand({ operands }, cx) {
      for (const directory of operands) createEnvironment(cx, directory);
    },
  },
  'http.server': {
    values: '-b --bind -d --directory',
    expand: (args, cx) => cx.listen(`${args.value('-b --bind') ?? '*'}:${args.operands[0] ?? 8000}`),
  },
};

/** The rule for `python -m NAME`. */
export const moduleRule = (name: string): Rule | undefined =>
  Object.hasOwn(MODULES, name) ? MODULES[name] : undefined;

/** What a script such as setup.py or manage.py hands over to its framework. `args` are the words after its path. */
export function scriptHandlers(_cx: Context, _path: string, _args: readonly string[]): Handlers {
  return {};
}

import type { Context } from '../../context.ts';
import type { Arguments } from '../arguments.ts';
import type { Rule } from '../define.ts';

/** Whether a switch is given, and not as `--name=false`. */
export const isOn = (args: Arguments, names: string): boolean => args.has(names) && args.value(names) !== 'false';

/** These look like questions, and run the tool all the same. */
const RUNS_ANYWAY = /^(ava -v|np -[hv]|changeset publish)\b/;

/** `-h` and `-v` mean a host or verbosity to some tools, so they count only when alone. */
function asksForHelp(args: Arguments): boolean {
  const words = args.words.join(' ');
  return (args.has('--help --version') || /^-[hv]$/.test(words)) && !RUNS_ANYWAY.test(`${args.program} ${words}`);
}

/** The same rule, except that it does nothing when asked for its help or version. */
export function answeringHelp<R extends Rule>(rule: R): R {
  const commands = Object.entries(rule.commands ?? {}).map(([names, inner]) => [names, answeringHelp(inner)]);
  const expand: Rule['expand'] = (args, cx) => {
    if (!asksForHelp(args)) rule.expand?.(args, cx);
  };
  return { ...rule, ...(rule.commands && { commands: Object.fromEntries(commands) }), expand };
}

/** The `expand` of a tool whose other subcommands have no rule. */
export function unmodelled({ program, operands }: Arguments, cx: Context): void {
  cx.unknown('UNMODELLED', [program, ...operands.slice(0, 1)].join(' '));
}

import type { Context } from '../../context.ts';
import { carries, isKnown } from '../../holes.ts';
import { Arguments, namesIn } from '../arguments.ts';
import type { Installer } from './install.ts';
import { type Package, packageAt, packageDirectory } from './manifest.ts';
import { fromFlags, type SettingSource, Settings } from './settings.ts';
import { rootOf } from './workspaces.ts';

export type Command = (session: Session) => void;

/** How one package manager differs from the others. */
export interface Manager {
  readonly name: string;
  /** Options that take a value. */
  readonly values: string;
  /** Options that name the directory to work in. */
  readonly directory: string;
  /** Whether that directory is the root, with no search above it. */
  readonly directoryIsRoot?: true;
  /** Commands whose own options end at their first operand. */
  readonly forwarding: string;
  readonly registry: string;
  /** The name of the file that `config set` writes. */
  readonly settingsFile: string;
  readonly installer: Installer;
  /** Keyed by their names and aliases. */
  readonly commands: Readonly<Record<string, Command>>;
  /** For a word that is no command, which is then the first operand, and for no word at all. */
  readonly otherwise: Command;
  /** Where settings come from after the flags, strongest first. */
  settings(cx: Context, args: Arguments, root: string): SettingSource[];
  /** The patterns of the workspaces that a directory declares. */
  workspaces(cx: Context, directory: string): string[];
  /** The packages that the options pick, if they pick any. */
  select?(session: Session): readonly Package[] | undefined;
  /** Whether `preNAME` and `postNAME` run around a script. */
  runsHooks(session: Session): boolean;
  /** Runs the project's code that the manager loads for any command. */
  start?(session: Session): void;
}

/** One run of a package manager. */
export interface Session {
  readonly manager: Manager;
  /** The process as it was started. */
  readonly outer: Context;
  /** The same, in the directory that the options name. */
  readonly cx: Context;
  /** As typed. */
  readonly command: string;
  readonly args: Arguments;
  /** Where the lockfile and node_modules are. */
  readonly root: string;
  /** The package that the command was started in. */
  readonly current: Package | undefined;
  readonly settings: Settings;
}

/** A variable that the hook cannot see does not block. Other computed text in the request does. */
export function reportComputed(cx: Context, text: string, detail: string): void {
  cx.unknown('COMPUTED_CODE', detail, cx.inRequest && carries(text, 'opaque'));
}

export function openSession(manager: Manager, command: string, args: Arguments, outer: Context): Session {
  const cx = outer.in(args.value(manager.directory) ?? '.');
  if (!isKnown(cx.cwd)) reportComputed(cx, cx.cwd, `${manager.name} in a computed directory`);
  const isRoot = manager.directoryIsRoot && args.has(manager.directory);
  const directory = isRoot ? cx.cwd : packageDirectory(cx);
  const root = isRoot ? directory : rootOf(manager, cx, directory);
  const settings = new Settings([fromFlags(args), ...manager.settings(cx, args, root)]);
  return { manager, outer, cx, command, args, root, current: packageAt(cx, directory), settings };
}

/** Finds the command in a manager's words and carries it out. */
export function dispatch(manager: Manager, words: readonly string[], cx: Context): void {
  const { name, values, commands, forwarding } = manager;
  const before = new Arguments(name, words, { values, stopsAtOperand: true });
  const [word = '', ...rest] = before.operands;
  const found = Object.entries(commands).find(([names]) => namesIn(names).includes(word));
  const syntax = { values, stopsAtOperand: namesIn(forwarding).includes(word) };
  const args = found ? new Arguments(name, rest, syntax, before.options) : before;
  const session = openSession(manager, word, args, cx);
  manager.start?.(session);
  if (!args.has('-h --help') && !before.has('-v --version')) (found?.[1] ?? manager.otherwise)(session);
}

/** The packages that a command applies to. */
export const targetsOf = (session: Session): readonly Package[] =>
  session.manager.select?.(session) ?? (session.current ? [session.current] : []);

export const harmless: Command = () => {};

export const unmodelled: Command = ({ cx, manager, command }) => cx.unknown('UNMODELLED', `${manager.name} ${command}`);

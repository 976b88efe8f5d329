import { shellQuoted } from '../../../../quoting.ts';
import { derived, PLAIN } from '../../../holes.ts';
import { changedVariables } from '../../environment.ts';
import { type Spawn, spawn } from '../../spawn.ts';
import {
  Bag,
  External,
  isPlainObject,
  List,
  listOf,
  Native,
  oneOf,
  optionOf,
  optionsOf,
  textOf,
  textsOf,
  truthOf,
  type Value,
} from '../../values.ts';
import type { Call, Model, Models } from './model.ts';
import { pathsOf } from './paths.ts';

function inherits(stdio: Value): boolean {
  const output = stdio instanceof List ? stdio.items[1] : stdio;
  return optionsOf(output).some(
    (way) => way === 'inherit' || way === 1 || (way instanceof External && way.name === 'process.stdout'),
  );
}

interface Start {
  readonly prints?: boolean;
  readonly input?: Value;
}

/** Starts a child with the call's options, and returns what it prints. */
function start(call: Call, command: Spawn['command'], { prints = false, input }: Start = {}): string {
  const { machine, callee } = call;
  const option = (key: string): Value => optionOf(call.options, key) ?? optionOf(callee?.held, key);
  const [cwd, given] = [option('cwd'), input ?? option('input')];
  const { cx } = call;
  const parent = truthOf(option('preferLocal')) ? cx.withPath([cx.path('node_modules/.bin')]) : cx;
  const usesShell = typeof command !== 'string' && optionsOf(option('shell')).every((shell) => truthOf(shell));
  const outputs = (cwd === undefined ? ['.'] : pathsOf(cwd)).map((directory) =>
    spawn(parent, {
      command: usesShell ? command.join(' ') : command,
      cwd: directory,
      env: changedVariables(optionsOf(option('env')).find(isPlainObject) ?? machine.env),
      input: given === undefined ? undefined : textOf(given),
      inherits: prints || inherits(option('stdio') ?? option('stdout')),
    }),
  );
  return textOf(oneOf(outputs));
}

/** Starts a child for each command that it may be, and returns its handle or its result. */
function launch(call: Call, commands: readonly Spawn['command'][], prints = false): Value {
  const stdout = oneOf(commands.map((command) => start(call, command, { prints })));
  if (/^child_process\.exec(File)?Sync$/.test(call.callee?.name ?? '')) return stdout;
  call.deliver(stdout);
  // The child has been followed by now, so text that is written to it is followed in a second run.
  const write = new Native<Call>('stdin.write', ({ args: [input] }) => {
    if (input !== undefined) for (const command of commands) start(call, command, { prints, input });
    return undefined;
  });
  const stdin = new Bag({ write, end: write }, derived());
  return new Bag({ stdin, stdout, status: PLAIN, code: PLAIN, exitCode: PLAIN, pid: PLAIN }, derived());
}

function wordLists(value: Value): string[][] {
  const lists = optionsOf(value).filter(
    (option) => typeof option === 'string' || option instanceof List || option instanceof External,
  );
  return lists.length === 0 ? [[]] : lists.map((list) => listOf(list).items.map(textOf));
}

const shellText =
  (prints: boolean): Model =>
  (call) =>
    launch(call, textsOf(call.args[0]), prints && !truthOf(optionOf(call.options, 'silent')));

const program =
  (before: readonly string[] = []): Model =>
  (call) => {
    const commands = textsOf(call.args[0]).flatMap((name) =>
      wordLists(call.args[1]).map((words) => [...before, name, ...words]),
    );
    return launch(call, commands, call.method === 'fork');
  };

/** As a tag it runs its text with each value as one word. With options alone it gives a tag that keeps them. */
const taggable =
  (otherwise: Model): Model =>
  (call) => {
    const [pieces, ...values] = call.args;
    if (isPlainObject(pieces) && !pieces.own('href')) return new External(call.callee?.name ?? '$', pieces);
    if (!(pieces instanceof List)) return otherwise(call);
    const words = values.map((value) => {
      const parts = value instanceof List ? value.items : [optionOf(value, 'stdout') ?? value];
      return parts.map((part) => shellQuoted(textOf(part).trimEnd())).join(' ');
    });
    return launch(call, [pieces.items.map((piece, index) => textOf(piece) + (words[index] ?? '')).join('')]);
  };

/** shelljs names its functions after the programs that they imitate. */
function imitation(call: Call): Value {
  const words = call.args.flatMap((arg) => (arg instanceof List ? arg.items : [arg])).map(textOf);
  const expanded = words.flatMap((word) =>
    word.includes('*') ? call.cx.glob(word) : [word.replace(/^~(?=\/|$)/, call.cx.places.home)],
  );
  return start(call, [call.method, ...expanded]);
}

export const CHILDREN: Models = {
  'child_process.exec{,Sync} execa.{execaCommand,execaCommandSync,command,commandSync}': shellText(false),
  'shelljs.exec': shellText(true),
  'child_process.{spawn,execFile}{,Sync} cross-spawn{,.spawn,.sync} tinyexec.{x,exec} nano-spawn': program(),
  'child_process.fork execa.{execaNode,node}'(call) {
    call.cx.effect({ class: 'env', op: 'set' }, 'NODE_CHANNEL_FD');
    return program(['node'])(call);
  },
  'execa{,.execa,.execaSync,.sync,.$,.$.sync} $ $.sync': taggable(program()),
  'shelljs.{rm,cp,mv,mkdir,touch,chmod,ln,cat}': imitation,
  'process.kill'(call) {
    if (call.args[1] !== 0) call.cx.effect({ class: 'process', op: 'signal' }, call.text(0));
    return true;
  },
};

import { isSecretFile } from '../../../effects/secrets.ts';
import { readDotenv } from '../../dotenv.ts';
import { findProgram } from '../../programs.ts';
import { readCode, readSource, vetCode } from '../../sources.ts';
import { Arguments } from '../../tools/arguments.ts';
import { loadScript, type Script } from '../parse.ts';
import type { Status } from '../paths.ts';
import type { Shell } from '../shell.ts';
import { runParsed } from '../substitution.ts';
import type { Builtins, Call } from './builtin.ts';

export const runInPlace = (shell: Shell, script: Script, isComputed?: boolean): Status =>
  shell.guarded(script.tree, () => shell.within({ script }, () => runParsed(shell, script.tree, isComputed)));

export function evaluateText(shell: Shell, text: string, runner: string): Status {
  const cx = shell.here();
  vetCode(cx, text, runner, { isShell: true });
  return runInPlace(shell, loadScript(cx, text), true);
}

/** A file of secrets is read for its variables alone, so that none of its lines ends up in a chain. */
function sourceSecrets(shell: Shell, path: string): undefined {
  const cx = shell.here();
  for (const [name, value] of Object.entries(readDotenv(cx, path))) shell.assign(name, [value]);
  const withoutData = (readSource(cx, path)?.text ?? '').replace(
    /^[ \t]*(export\s+)?\w+=('[^']*'|"([^"`$]|\$(?!\())*"|[^\s"'`(;&|<>]*)|#.*/gm,
    '',
  );
  if (withoutData.trim() !== '') cx.unknown('UNREADABLE', `${cx.short(path)}: it holds commands as well as secrets`);
  return undefined;
}

export function sourceFile(shell: Shell, path: string): Status {
  const cx = shell.here();
  if (cx.isFile(path) && isSecretFile(cx.real(path), cx.places.home)) return sourceSecrets(shell, path);
  const mechanism = shell.script.file?.mechanism ?? 'script';
  const scripts = readCode(cx, path).map((file) =>
    loadScript(cx, file.text, file.path.startsWith('/dev/') ? undefined : { path: file.path, mechanism }),
  );
  if (scripts.length === 0) return undefined;
  return shell.paths.either(
    scripts.map((script) => () => shell.paths.landing('return', () => runInPlace(shell, script))),
  );
}

function source({ shell, words: [name, ...args], cx }: Call): Status {
  if (!name) return undefined;
  const before = shell.slot('@');
  if (args.length > 0) shell.put('@', args);
  const status = sourceFile(shell, cx().isFile(name) ? name : (findProgram(cx(), name) ?? name));
  if (args.length > 0) shell.put('@', ...before.values);
  return status;
}

/** A trap is followed at the first `exit` after it is set, and at the end, with the variables as they then are. */
export function runTraps(shell: Shell, { isLastTime }: { isLastTime: boolean }): void {
  for (const trap of [...shell.traps.values()].filter(({ wasRun }) => isLastTime || !wasRun)) {
    trap.wasRun = true;
    shell.paths.either([() => shell.subshell(trap.run), () => undefined]);
  }
}

export const code: Builtins = {
  'source .': source,

  eval: ({ shell, words }) => evaluateText(shell, (words[0] === '--' ? words.slice(1) : words).join(' '), 'eval'),

  trap({ shell, words }) {
    const [text = '', ...signals] = words[0] === '--' ? words.slice(1) : words;
    const { script, node } = shell;
    if (signals.length === 0 || /^(-\w*|\d*)$/.test(text)) return true;
    const run = (): Status => shell.within({ script, node }, () => evaluateText(shell, text, 'trap'));
    shell.traps.set(text, { run, wasRun: false });
    return true;
  },

  alias({ shell, words }) {
    for (const word of words) {
      const [, name, text] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
      if (name) shell.put(` alias ${name}`, text);
    }
    return true;
  },

  exec({ shell, words, cx }) {
    const { operands } = new Arguments('exec', words, { values: '-a', stopsAtOperand: true });
    if (operands.length === 0) return true;
    cx().run(operands);
    shell.paths.jump('exit', undefined);
    return undefined;
  },

  'command builtin noglob nocorrect': ({ words, runCommand }) => {
    const args = new Arguments('command', words, { stopsAtOperand: true });
    return runCommand(args.has('-v -V') ? ['type', '-p', ...args.operands] : args.operands);
  },

  'type hash whence': ({ shell, name, words, cx }) => {
    const args = new Arguments(name, words, { values: name === 'hash' ? '-p' : '' });
    if (args.value('-p') !== undefined) cx().unknown('COMPUTED_CODE', '`hash -p` renames a program', shell.inRequest);
    const found = args.operands.map((program) => findProgram(cx(), program));
    if (name !== 'hash') cx().print(found.map((path, index) => `${path ?? args.operands[index]}\n`).join(''));
    // The command's PATH may be longer than the hook's, so only finding a program is sure.
    return found.every(Boolean) || undefined;
  },

  enable({ shell, words, cx }) {
    if (words.includes('-f')) cx().unknown('COMPUTED_CODE', '`enable -f` loads a library', shell.inRequest);
    return undefined;
  },
};

import type { Context } from '../context.ts';
import { PLAIN } from '../holes.ts';
import type { Make } from './make.ts';
import { wordsOf } from './syntax.ts';
import { simple } from './variables.ts';

const SYSTEM_SHELL = /^(\/usr)?\/bin\/(ba|da)?sh$/;

/** Hands a command to the program that SHELL names. */
export function runCommand(make: Make, cx: Context, command: string): void {
  const shell = make.expand('$(SHELL)').trim();
  if (SYSTEM_SHELL.test(shell) || shell === '') cx.shell(command);
  else cx.run([...wordsOf(shell), ...wordsOf(make.expand('$(.SHELLFLAGS)')), command]);
}

/** What `$(shell)` and `!=` give. */
export function outputOf(make: Make, command: string): string {
  const output = make.here().capture((cx) => runCommand(make, cx, command));
  make.variables.set('.SHELLSTATUS', simple(PLAIN, 'override'));
  return output.replace(/(?<![\r\n])[\r\n]+$/, '').replace(/\r?\n/g, ' ');
}

import type { Context } from '../../context.ts';
import { Git } from '../git/invocation.ts';
import { satisfies } from './spec.ts';

/** Packages whose install scripts put hooks into the project's repository, with the name that they write. */
const WRITTEN = new Map([
  ['pre-commit', 'pre-commit'],
  ['@fastify/pre-commit', 'pre-commit'],
  ['husky', '*'],
  ['yorkie', '*'],
  ['ghooks', '*'],
]);

/** These install the hooks that the project configures, as their own command does. */
const COMMANDS = new Map([
  ['simple-git-hooks', ['simple-git-hooks']],
  ['lefthook', ['lefthook', 'install']],
  ['@evilmartians/lefthook', ['lefthook', 'install']],
]);

export const installsHooks = (name: string): boolean => WRITTEN.has(name) || COMMANDS.has(name);

/** States what a well-known package's install script does before it is on disk. `range` may be a version. */
export function installHooks(cx: Context, name: string, range: string): void {
  const command = COMMANDS.get(name);
  // Since version 5, husky leaves this to a script of the project's.
  const isInert = name === 'husky' && !satisfies(/\d+/.exec(range)?.[0], '<5');
  if (isInert || !cx.findUp('.git')) return;
  if (command) cx.run(command);
  else cx.write(new Git(cx).path(`hooks/${WRITTEN.get(name)}`), { note: `${name} installs git hooks` });
}

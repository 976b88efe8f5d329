import { basename } from 'node:path';
import { FETCHED, PLAIN } from '../../../holes.ts';
import { Arguments } from '../../arguments.ts';
import type { Git, Subcommands } from '../invocation.ts';
import { settingsIn } from '../load-settings.ts';
import { DISCARDS } from '../pathspecs.ts';
import { resolveUrl } from '../remotes.ts';
import type { Setting } from '../settings.ts';
import { contact, contactRemote, defaultRemote } from '../transport.ts';

interface Submodule {
  readonly name: string;
  /** Absolute. */
  readonly path: string;
  readonly url: Setting | undefined;
}

function submodules(git: Git): Submodule[] {
  const listed = settingsIn(git.top, '.gitmodules');
  return listed.each('submodule', 'path').map(([name, { value }]) => ({
    name,
    path: git.top.path(value),
    url: git.settings.get(`submodule.${name}.url`) ?? listed.get(`submodule.${name}.url`),
  }));
}

function update(git: Git, { name, path, url }: Submodule): void {
  if (url?.value.startsWith('.')) contactRemote(git, defaultRemote(git, 'fetch'), { direction: 'fetch' });
  else if (url) contact(git, resolveUrl(git.settings, url, 'fetch'), { direction: 'fetch' });
  git.cx.write(path, { tree: true, ...(!git.cx.kind(`${path}/.git`) && { content: FETCHED }) });
  git.store('modules/');
  const method = git.settings.get(`submodule.${name}.update`);
  if (method?.value.startsWith('!')) git.start({ ...method, value: method.value.slice(1) }, PLAIN);
}

function foreach(git: Git, words: readonly string[]): void {
  const command = new Arguments('git submodule foreach', words, { stopsAtOperand: true }).operands;
  for (const { name, path } of submodules(git)) {
    const { root } = git.repository;
    const variables = { name, sm_path: path.slice(root.length + 1), toplevel: root, sha1: PLAIN };
    const cx = git.cx.in(path).withEnv(variables, { bookkeeping: true });
    if (command.length === 1) cx.shell(command.join(''));
    else cx.run(command);
  }
}

function expand(args: Arguments, git: Git): void {
  const { cx } = git;
  const [action = 'status', ...operands] = args.operands;
  if (action === 'status' || action === 'summary') return;
  if (action === 'foreach') {
    foreach(git, args.words.slice(args.words.indexOf(action) + 1));
    return;
  }
  if (action === 'add' || submodules(git).length > 0) git.track();
  if (action === 'add' || action.startsWith('set-')) git.top.write('.gitmodules');
  if (action === 'add') {
    const [value = '', path = basename(value, '.git')] = operands;
    update(git, { name: path, path: cx.path(path), url: { key: 'url', value, scope: 'command' } });
    git.store('index objects/');
    return;
  }
  const isChosen = ({ path }: Submodule): boolean =>
    operands.length === 0 || operands.some((operand) => `${path}/`.startsWith(`${cx.path(operand)}/`));
  for (const submodule of submodules(git).filter(isChosen)) {
    if (action === 'update') update(git, submodule);
    if (action === 'deinit') cx.remove(submodule.path, { tree: true, ...(args.has('-f --force') && DISCARDS) });
  }
}

export const submodule: Subcommands = {
  submodule: { values: '-b --branch --name --reference --depth -j --jobs --filter', expand },
};

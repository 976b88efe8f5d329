import { isKnown, OPAQUE } from '../../holes.ts';
import type { Status } from '../paths.ts';
import { itemsOf } from '../scope.ts';
import { CWD, type Shell } from '../shell.ts';
import type { Builtins } from './builtin.ts';

const STACK = ' directories';
const IF_DONE = ' cwd if done';
const IF_FAILED = ' cwd if failed';

/** Where CDPATH, if it is set, leads a bare name. */
function searched(shell: Shell, directory: string): string {
  const roots = /^[./]/.test(directory) ? [] : shell.slotToRestore('CDPATH').values.flatMap(itemsOf);
  const candidates = roots.flatMap((list) => list.split(':')).map((root) => `${root || '.'}/${directory}`);
  return candidates.find((path) => shell.here().kind(path) === 'directory') ?? directory;
}

function changeDirectory(shell: Shell, directory: string): Status {
  const cx = shell.here();
  // `cd` takes `..` from the path as written, which the kernel does not.
  const after = cx.in(cx.path(searched(shell, directory))).cwd;
  shell.put('OLDPWD', cx.cwd);
  const isThere = !isKnown(after) || cx.kind(after) === 'directory' || cx.analysis.files.isUnsettled(after);
  // What follows a failed `cd` runs in the old directory.
  shell.put(IF_DONE, after);
  shell.put(IF_FAILED, isThere ? after : cx.cwd);
  shell.put(CWD, ...(isThere ? [after] : [after, cx.cwd]));
  shell.learn = (succeeded) => shell.put(CWD, ...shell.slot(succeeded ? IF_DONE : IF_FAILED).values);
  return (isThere && isKnown(after)) || undefined;
}

const operandOf = (words: readonly string[]): string | undefined => words.find((word) => !/^-[LPen-]+$/.test(word));

export const directories: Builtins = {
  cd({ shell, words }) {
    const directory = operandOf(words);
    if (directory !== undefined)
      return changeDirectory(shell, directory === '-' ? shell.text('OLDPWD') : directory || '.');
    // In a script, `cd $dir` with nothing in it is far more likely our mistake than a trip home.
    const isBare = !/[$`]/.test(shell.script.text.slice(shell.node.pos, shell.node.end));
    return changeDirectory(shell, isBare ? shell.text('HOME') : OPAQUE);
  },

  pushd({ shell, words }) {
    const directory = operandOf(words) ?? '+1';
    shell.put(STACK, [...itemsOf(shell.get(STACK)), shell.text(CWD)]);
    return changeDirectory(shell, /^[+-]\d/.test(directory) ? OPAQUE : directory);
  },

  popd({ shell }) {
    const stack = itemsOf(shell.get(STACK));
    shell.put(STACK, stack.slice(0, -1));
    return changeDirectory(shell, stack.at(-1) ?? '.');
  },

  pwd({ shell }) {
    shell.cx.print(`${shell.text(CWD)}\n`);
    return true;
  },
};

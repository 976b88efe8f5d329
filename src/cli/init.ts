import { applyChange, type Change } from '../hosts/install/change.ts';
import { onFile, planInstall, planUndo } from '../hosts/install/plan.ts';
import { visible } from '../review/visible.ts';
import { defineCommand } from './command.ts';
import { hostOperand } from './host-operand.ts';
import { printError, printLine } from './output.ts';

const say = (line: string) => printLine(visible(line));

function apply(change: Change): void {
  onFile(change.path, () => applyChange(change));
  say(`${change.text === undefined ? 'removed' : 'wrote'} ${change.path}`);
}

const preview = ({ path, text }: Change) => say(`would ${text === undefined ? 'remove' : 'write'} ${path}`);

export const init = defineCommand({
  operands: 'HOST',
  about: "install the hook in a coding agent's user settings",
  example: 'effectbound init claude',
  options: {
    observe: { about: 'only record: never ask, rewrite or deny; `log --stats` shows what would have asked' },
    'dry-run': { about: 'say what would change, and change nothing' },
    undo: { about: 'remove the hook; the records stay' },
  },
  async run({ 'dry-run': dryRun, undo, observe = false }, operands) {
    const { name, host } = hostOperand('init', operands);
    const setup = host.setup(process.env, { observing: observe });
    const { changes, added, warning } = undo ? planUndo(setup) : planInstall(name, setup, process.env.HOME);
    for (const change of changes) (dryRun ? preview : apply)(change);

    if (warning) printError(warning);
    else if (changes.length === 0) say(`Nothing to change: the hook is ${undo ? 'not' : 'already'} installed.`);
    else if (dryRun && added) printLine(`with these hooks:\n${JSON.stringify(added, null, 2)}`);
    else if (!dryRun) say(`${host.title} ${undo ? 'no longer shows' : 'now shows'} effectbound each shell command.`);
    if (observe && !undo && !dryRun) say(`It only observes. To have it ask, run \`effectbound init ${name}\`.`);
    return warning ? 1 : 0;
  },
});

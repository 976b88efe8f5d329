import { defineCommand, usageError } from './command.ts';
import { printError, printJson, printLine } from './output.ts';

const [NOTHING_GAINED, GAINED, FAILED] = [0, 1, 2];

export const scan = defineCommand({
  operands: '',
  about: "list what a repository's scripts, hooks and agent settings do, or what a branch changes",
  example: 'effectbound scan --since origin/main',
  options: {
    cwd: { value: 'DIR', about: 'a directory in the repository (default: this one)' },
    since: { value: 'REF', about: 'compare with the merge base of REF, and exit 1 if something notable was gained' },
    json: { about: 'print the entry points as JSON' },
    sarif: { about: 'print the notable effects as SARIF 2.1.0' },
  },
  async run({ cwd = '.', since, json, sarif }, [operand]) {
    if (operand !== undefined) throw usageError('scan', `name a directory with \`--cwd ${operand}\``);
    if (json && sarif) throw usageError('scan', 'choose one of --json and --sarif');
    try {
      const { scanWorkspace, renderScan, sarifOf } = await import('../scan/index.ts');
      const found = await scanWorkspace(cwd, process.env, since);
      if (json) printJson({ workspace: found.places.workspace, since: found.since, entries: found.entries });
      else if (sarif) printJson(sarifOf(found));
      else printLine(renderScan(found));
      return found.since && found.entries.some(({ notable }) => notable) ? GAINED : NOTHING_GAINED;
    } catch (error) {
      // Other commands fail with 1, which here is an answer.
      printError(error);
      return FAILED;
    }
  },
});

import { shellAction } from '../actions/shell.ts';
import { classesOf, VIEWS } from '../effects/effect.ts';
import type { Places } from '../effects/places.ts';
import { describeError } from '../errors.ts';
import { draft } from '../gate/draft.ts';
import { recall } from '../gate/standing.ts';
import { storeFailure } from '../ledger/failure.ts';
import { cacheDirectory, stateDirectory } from '../ledger/home.ts';
import { readKeys, throwawayKeys } from '../ledger/keys.ts';
import { ledgerForReading } from '../ledger/ledger.ts';
import type { Boundary } from '../record/record.ts';
import { renderTree } from '../review/tree.ts';
import { defineCommand, usageError } from './command.ts';
import { commandText } from './command-text.ts';
import { printError, printJson, printLine, wantsColour } from './output.ts';

/** A prediction needs no ledger, so a broken one costs only what it would have remembered. */
async function orWarn<Result>(read: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await read();
  } catch (error) {
    const cause = describeError(storeFailure(stateDirectory(process.env), error));
    printError(`grants and remembered answers are left out: ${cause}`);
    return undefined;
  }
}

export const explain = defineCommand({
  operands: '-- COMMAND',
  about: 'work out what a command will do, without running or recording it',
  example: 'effectbound explain -- npm test',
  options: {
    cwd: { value: 'DIR', about: 'the directory that it would run in (default: this one)' },
    view: { value: 'VIEW', about: 'explicit, command or metadata (default: metadata)' },
    json: { about: 'print the prediction as JSON' },
  },
  async run(options, operands) {
    const view = VIEWS.find((name) => name === (options.view ?? 'metadata'));
    if (!view) throw usageError('explain', `\`${options.view}\` is not a view; use ${VIEWS.join(', ')}`);
    const home = stateDirectory(process.env);
    const keys = await orWarn(async () => readKeys(home));
    // It makes no state of its own, but where there is some it shares the hook's cache for the slow predictions.
    const cache = keys && { directory: cacheDirectory(home), slowerThanMs: 100 };
    const input = { command: commandText('explain', operands), cwd: options.cwd ?? '.', env: process.env, cache };
    const boundary = (): Boundary => ({ confined: false, recheck: { skipped: 'nothing is run' } });
    const request = { action: shellAction, input, requester: { host: 'cli' }, boundary, view, env: process.env };
    const recallStanding = (places: Places) => orWarn(async () => recall(await ledgerForReading(), places));
    const record = await draft(request, (keys ?? throwawayKeys()).digest, Date.now(), keys && recallStanding);
    const { route, reasons, changed, policy, effects, unknowns, sources, places, predictor } = record;
    if (options.json) {
      printJson({
        route,
        reasons,
        changed,
        view,
        classes: classesOf(effects),
        effects,
        unknowns,
        sources,
        workspace: places.workspace,
        predictor,
        policy,
      });
    } else printLine(renderTree(record, { colour: wantsColour() }));
    return 0;
  },
});

import { resolve } from 'node:path';
import { ActionableError } from '../errors.ts';
import type { Action } from '../gate/action.ts';
import { predict } from '../predict/predict.ts';
import { build } from '../record/build.ts';
import { findPlaces } from '../snapshot/places.ts';
import { changedFiles } from '../snapshot/recheck.ts';
import { Snapshot } from '../snapshot/snapshot.ts';

export interface ShellInput {
  readonly command: string;
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** Where the agent's session started. The workspace is found from here, so that it does not follow `cd`. */
  readonly sessionDirectory?: string;
  readonly deadlineMs?: number;
}

function realDirectory(snapshot: Snapshot, directory: string): string {
  const path = resolve(directory);
  if (snapshot.kind(path) === 'directory') return snapshot.resolve(path).real;
  throw new ActionableError({
    code: 'DIRECTORY_MISSING',
    message: `\`${directory}\` is not a directory`,
    nextStep: 'run the command from a directory that exists',
  });
}

export const shellAction: Action<ShellInput> = {
  tool: { name: 'shell', source: 'effectbound', revision: build.version, trust: 'built-in' },

  prepare({ command, env, sessionDirectory, deadlineMs, ...input }, key) {
    const snapshot = new Snapshot(env, key);
    const cwd = realDirectory(snapshot, input.cwd);
    const places = findPlaces(snapshot, sessionDirectory ? realDirectory(snapshot, sessionDirectory) : cwd);
    const prediction = predict(command, { snapshot, places, cwd, deadlineMs });
    const invocation = { summary: command, requested: { command, cwd: input.cwd }, resolved: { cwd } };
    return { invocation, places, ...prediction, sources: snapshot.sources() };
  },

  // Variables are left out: the host's shell has exports that its hooks never see, so they would always differ.
  recheck: ({ sources, places }, key) => changedFiles(sources, new Snapshot({ HOME: places.home }, key), places),
};

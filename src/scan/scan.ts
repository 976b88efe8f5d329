import { realDirectory } from '../actions/shell.ts';
import type { Places } from '../effects/places.ts';
import { ActionableError } from '../errors.ts';
import { throwawayKeys } from '../ledger/keys.ts';
import { Disk, type Files } from '../snapshot/disk.ts';
import { findPlaces } from '../snapshot/places.ts';
import { Snapshot } from '../snapshot/snapshot.ts';
import { type Changed, compare, type Facts } from './compare.ts';
import { FilesAtCommit } from './history/files.ts';
import { Plumbing } from './history/plumbing.ts';
import { type Surveyed, survey } from './survey.ts';
import { projectFiles } from './walk.ts';

export interface Scan {
  readonly places: Places;
  /** When it is there, the entries are only those that differ. */
  readonly since?: { readonly ref: string; readonly mergeBase: string };
  /** Notable ones first, and among equals those that run by themselves. */
  readonly entries: readonly ((Surveyed | Changed) & { readonly notable: boolean })[];
}

const isNotable = ({ effects, unknowns }: Facts): boolean =>
  effects.some(({ notable }) => notable) || unknowns.some(({ blocking }) => blocking);

function ranked(entries: readonly Surveyed[]): Scan['entries'] {
  const rank = ({ notable, trigger }: Scan['entries'][number]): number => (notable ? 0 : 2) + (trigger ? 0 : 1);
  return entries.map((entry) => ({ ...entry, notable: isNotable(entry) })).sort((a, b) => rank(a) - rank(b));
}

/** Lists the entry points of the workspace that `cwd` is in, or what has changed about them since `ref`. */
export async function scanWorkspace(cwd: string, env: NodeJS.ProcessEnv, ref?: string): Promise<Scan> {
  const key = throwawayKeys().digest;
  const disk = new Disk();
  const snapshot = new Snapshot(env, key, disk);
  const places = findPlaces(snapshot, realDirectory(snapshot, cwd));
  const root = places.workspace;
  if (root === null) {
    const message = `\`${cwd}\` is the home directory or above it, which is not a project`;
    throw new ActionableError({ code: 'USAGE', message, nextStep: 'name a project with `--cwd`' });
  }
  const parsed = new Map();
  const surveyOf = (view: Files, files: readonly string[]): Promise<Surveyed[]> =>
    survey(files, { snapshot: new Snapshot(env, key, view), places, cwd: root, parsed }, key);
  if (ref === undefined) return { places, entries: ranked(await surveyOf(disk, projectFiles(disk, root))) };

  const git = new Plumbing(root, env);
  const mergeBase = git.mergeBase(ref);
  const tracked = git.trackedFiles();
  const past = new FilesAtCommit(disk, git, mergeBase, tracked);
  const before = await surveyOf(past, past.files);
  // The predictor turns a failed read into an unknown, and a comparison with half a commit must not pass.
  if (past.failure) throw past.failure;
  return { places, since: { ref, mergeBase }, entries: ranked(compare(before, await surveyOf(disk, tracked))) };
}

import { type Places, shortPath } from '../effects/places.ts';
import type { GlobSource, PathSource, Source } from '../record/source.ts';
import type { Snapshot } from './snapshot.ts';

const isPath = (source: Source): source is PathSource => 'path' in source;
const isGlob = (source: Source): source is GlobSource => 'glob' in source;
const contentOf = (source: PathSource): string | undefined => source.sha256 ?? source.keyed ?? source.unreadable;

function askAgain(source: PathSource, snapshot: Snapshot): void {
  snapshot.resolve(source.path);
  if (source.kind || source.absent) snapshot.kind(source.path);
  if (source.identity) snapshot.identify(source.path);
  if (contentOf(source)) snapshot.read(source.path);
}

function pathChange(before: PathSource, after: PathSource, places: Places): string | undefined {
  if (before.real !== after.real) return `now leads to ${shortPath(after.real ?? after.path, places)}`;
  if (before.absent !== after.absent) return after.absent ? 'was removed' : 'was created';
  const same =
    before.kind === after.kind && contentOf(before) === contentOf(after) && before.identity === after.identity;
  return same ? undefined : 'changed';
}

/** Puts a record's questions about files to a fresh snapshot, and names each answer that differs. */
export function changedFiles(sources: readonly Source[], snapshot: Snapshot, places: Places): string[] {
  const paths = sources.filter(isPath);
  const globs = sources.filter(isGlob);
  for (const source of paths) askAgain(source, snapshot);
  for (const { directory, glob } of globs) snapshot.glob(directory, glob);

  const now = snapshot.sources();
  const pathsNow = new Map(now.filter(isPath).map((source) => [source.path, source]));
  const globsNow = now.filter(isGlob);
  return [
    ...paths.flatMap((before) => {
      const change = pathChange(before, pathsNow.get(before.path) as PathSource, places);
      return change ? [`${shortPath(before.path, places)} ${change}`] : [];
    }),
    ...globs
      .filter((before, index) => before.matches !== globsNow[index]?.matches)
      .map(({ directory, glob }) => `${shortPath(`${directory}/${glob}`, places)} matches other files`),
  ];
}

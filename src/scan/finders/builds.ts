import { basename } from 'node:path';
import { readConfig } from '../../predict/config.ts';
import type { Context } from '../../predict/context.ts';
import { isKnown } from '../../predict/holes.ts';
import { readMakefiles } from '../../predict/make/run.ts';
import { Arguments } from '../../predict/tools/arguments.ts';
import { type Entry, type Finder, isPartOfLarger, typed, typedForEach } from '../entry.ts';

/** Targets that are files are left out: there may be thousands, and the named ones lead to them. */
function makeTargets(cx: Context, path: string): Entry[] {
  const { rules } = readMakefiles(cx, new Arguments('make', [], {}), cx.cwd);
  const named = [...rules.explicit].filter(
    ([name]) => isKnown(name) && (rules.isMarked('.PHONY', name) || !/[./]/.test(name)),
  );
  const targets = named.map(([name, [rule]]) =>
    typed(cx, ['make', name], { line: rule?.place?.path === cx.real(path) ? rule.place.line : undefined }),
  );
  return [typed(cx, ['make']), ...targets];
}

function cargoCommands(cx: Context, path: string): Entry[] {
  const isRoot = readConfig(cx, path)?.get('workspace').exists || cx.isFile('Cargo.lock');
  if (!isRoot && isPartOfLarger(cx, 'Cargo.toml')) return [];
  return ['build', 'test'].map((command) => typed(cx, ['cargo', command, '--workspace']));
}

/** A build that is started once, from the topmost of its files. */
const wholeBuild = (files: RegExp, commands: (cx: Context) => string[][]): Finder => ({
  kind: 'build',
  files,
  entries: (cx, path) => (isPartOfLarger(cx, basename(path)) ? [] : commands(cx).map((argv) => typed(cx, argv))),
});

const wrapperOr = (cx: Context, wrapper: string, program: string): string => (cx.isFile(wrapper) ? wrapper : program);

export const builds: readonly Finder[] = [
  { kind: 'build', files: /\/(GNUm|[Mm])akefile$/, entries: makeTargets },
  { kind: 'build', files: /\/Cargo\.toml$/, entries: cargoCommands },
  {
    kind: 'build',
    files: /\/\.cargo\/config(\.toml)?$/,
    entries: (cx, path) => typedForEach(cx.in('..'), readConfig(cx, path, 'toml')?.get('alias'), ['cargo']),
  },
  wholeBuild(/\/CMakeLists\.txt$/, () => [['cmake', '-B', 'build']]),
  wholeBuild(/\/build\.gradle(\.kts)?$/, (cx) => [[wrapperOr(cx, './gradlew', 'gradle'), 'build']]),
  wholeBuild(/\/pom\.xml$/, (cx) => [[wrapperOr(cx, './mvnw', 'mvn'), 'verify']]),
  wholeBuild(/\/go\.mod$/, () => [['go', 'generate', './...']]),
];

import { dirname } from 'node:path';
import { ancestors } from '../../../../snapshot/places.ts';
import { type Config, readConfig } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { reportAbsent } from '../../../sources.ts';
import type { Arguments } from '../../arguments.ts';

/** The package that a command is run in, and the workspace around it. */
export interface Project {
  readonly manifest: Config;
  readonly root: string;
  /** The manifests of the root and of every member. */
  readonly members: readonly Config[];
}

export const cargoHome = (cx: Context): string => cx.env('CARGO_HOME') ?? `${cx.places.home}/.cargo`;

/** The nearest value of a setting, among the configuration files from here upward and then the user's. */
export function setting(cx: Context, ...keys: readonly string[]): Config | undefined {
  const directories = [...ancestors(cx.cwd).map((directory) => `${directory}/.cargo`), cargoHome(cx)];
  return directories
    .filter((directory) => cx.kind(directory))
    .map((directory) =>
      (readConfig(cx, `${directory}/config`, 'toml') ?? readConfig(cx, `${directory}/config.toml`))?.get(...keys),
    )
    .find((value) => value?.exists);
}

export function findProject(args: Arguments, cx: Context): Project | undefined {
  const directory = args.program === 'cargo install' ? args.value('--path') : undefined;
  const path = args.value('--manifest-path') ?? (directory ? `${directory}/Cargo.toml` : cx.findUp('Cargo.toml'));
  const manifest = path === undefined ? undefined : readConfig(cx, path);
  if (!manifest) {
    reportAbsent(cx, path ?? 'Cargo.toml');
    return undefined;
  }
  const outer = ancestors(dirname(manifest.file.path)).find(
    (at) => readConfig(cx, `${at}/Cargo.toml`)?.get('workspace').exists,
  );
  const root = outer ?? dirname(manifest.file.path);
  const top = readConfig(cx, `${root}/Cargo.toml`) ?? manifest;
  const listed = top
    .get('workspace', 'members')
    .strings.flatMap((pattern) => cx.in(root).glob(`${pattern}/Cargo.toml`));
  const members = [top, manifest, ...listed.flatMap((member) => readConfig(cx.in(root), member) ?? [])];
  return { manifest, root, members: [...new Set(members)] };
}

/** The directory that builds go to, and the context of the setting that chose it. */
export function targetDirectory(args: Arguments, cx: Context, { root }: Project): [Context, string] {
  const given = args.value('--target-dir') ?? cx.env('CARGO_TARGET_DIR');
  const configured = given === undefined ? setting(cx, 'build', 'target-dir') : undefined;
  if (!configured?.string) return [cx, given ?? `${root}/target`];
  return [configured.step(cx, 'config'), cx.path(dirname(dirname(configured.file.path)), configured.string)];
}

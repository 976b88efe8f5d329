import { dirname } from 'node:path';
import type { Context } from '../../../context.ts';
import { runsFetched } from '../../../fetched.ts';
import { PLAIN } from '../../../holes.ts';
import { readSource } from '../../../sources.ts';
import { type Arguments, namesIn } from '../../arguments.ts';
import type { Rule } from '../../define.ts';
import { isOffline, resolve, useRegistry } from './dependencies.ts';
import { cargoHome, findProject, type Project, setting, targetDirectory } from './project.ts';

type Step = (args: Arguments, cx: Context, project: Project) => void;

function inProject(...steps: readonly Step[]): Rule {
  return {
    expand(args, cx) {
      const project = args.has('-h --help') ? undefined : findProject(args, cx);
      if (project) for (const step of steps) step(args, cx, project);
    },
  };
}

const runFetched = (cx: Context): void => runsFetched(cx, 'build scripts', 'of crates that are not downloaded yet');

const compile: Step = (args, cx, project) => {
  if (resolve(args, cx, project)) runFetched(cx);
  const [chosenAt, directory] = targetDirectory(args, cx, project);
  chosenAt.write(directory, { tree: true });
  for (const member of project.members) {
    const name = member.get('package', 'build').string ?? 'build.rs';
    const script = readSource(cx.in(dirname(member.file.path)), name);
    if (script) cx.unknown('PROJECT_CODE', cx.short(script.path));
  }
  const wrapper = setting(cx, 'build', 'rustc-wrapper');
  if (wrapper?.string) wrapper.step(cx, 'build-file').run([wrapper.string, 'rustc']);
};

const execute: Step = (args, cx) => {
  if (args.has('--no-run')) return;
  cx.unknown('PROJECT_CODE', `what ${args.program} builds`);
  for (const [, platform] of setting(cx, 'target')?.entries ?? []) {
    const runner = platform.get('runner');
    if (runner.exists) runner.step(cx, 'build-file').run([...runner.strings.flatMap(namesIn), PLAIN]);
  }
};

const rewriteSources: Step = (_, cx, { root }) => cx.write(`${root}/${PLAIN}/*.rs`);

const format: Step = (args, cx, project) => {
  if (!args.words.some((word) => /^--(check|version|emit(=stdout)?)$/.test(word))) rewriteSources(args, cx, project);
};

const fixIfAsked: Step = (args, cx, project) => {
  if (args.has('--fix')) rewriteSources(args, cx, project);
};

const settle: Step = (args, cx, project) => {
  if (!args.has('--no-deps')) resolve(args, cx, project);
};

const update: Step = (args, cx, project) => void resolve(args, cx, project, { updates: true });

const editManifest: Step = (args, cx, { manifest, root }) => {
  const repository = args.value('--git');
  if (repository !== undefined) cx.connect(repository);
  else if (args.program === 'cargo add' && !args.has('--path')) useRegistry(args, cx);
  if (args.has('--dry-run -n')) return;
  cx.write(args.has('-p --package') ? `${root}/${PLAIN}/Cargo.toml` : manifest.file.path);
  cx.write(`${root}/Cargo.lock`);
};

const clean: Step = (args, cx, project) => {
  const [chosenAt, directory] = targetDirectory(args, cx, project);
  if (!args.has('--dry-run -n')) chosenAt.remove(directory, { tree: true });
};

const vendor: Step = ({ operands: [directory = 'vendor'] }, cx) => cx.write(directory, { tree: true });

function changeRegistry(args: Arguments, cx: Context): void {
  if (args.has('--dry-run -n --list -l -h --help')) return;
  const name = args.value('--registry');
  const index = name === undefined ? 'crates.io' : setting(cx, 'registries', name, 'index')?.string;
  cx.connect(args.value('--index') ?? index ?? PLAIN, { traits: ['publish'] });
}

const installed = (args: Arguments, cx: Context): string =>
  `${args.value('--root') ?? cx.env('CARGO_INSTALL_ROOT') ?? cargoHome(cx)}/bin/${PLAIN}`;

function install(args: Arguments, cx: Context): void {
  if (args.has('--list -h --help')) return;
  const repository = args.value('--git');
  if (repository !== undefined) cx.connect(repository);
  if (args.has('--path')) inProject(compile).expand?.(args, cx);
  else if (useRegistry(args, cx) || !isOffline(args, cx)) runFetched(cx);
  cx.write(installed(args, cx));
}

function create({ operands: [directory = '.'] }: Arguments, cx: Context): void {
  cx.write(directory, { tree: true });
}

export const COMMANDS: Readonly<Record<string, Rule>> = {
  'build b check c doc d rustc rustdoc package': inProject(compile),
  'test t bench run r nextest': inProject(compile, execute),
  clippy: inProject(compile, fixIfAsked),
  fix: inProject(compile, rewriteSources),
  fmt: inProject(format),
  'fetch tree metadata': inProject(settle),
  'update generate-lockfile': inProject(update),
  'add remove rm': inProject(editManifest),
  vendor: inProject(settle, vendor),
  clean: inProject(clean),
  publish: inProject(compile, useRegistry, changeRegistry),
  'yank owner': { expand: changeRegistry },
  'search info': { expand: useRegistry },
  install: { values: '--version', expand: install },
  uninstall: { expand: (args, cx) => cx.remove(installed(args, cx)) },
  'new init': { expand: create },
  'login logout': { expand: (_, cx) => cx.write(`${cargoHome(cx)}/credentials.toml`) },
  'version help locate-project pkgid read-manifest verify-project report config': {},
};

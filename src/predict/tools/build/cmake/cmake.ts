import { basename, dirname } from 'node:path';
import type { Context } from '../../../context.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { runBuiltIn } from './commands.ts';
import { examples } from './examples.ts';
import { Preset } from './presets.ts';
import { buildTargets, cacheOf, follow, install, plans } from './project.ts';

/** What configuring leaves among the sources, when the build has no directory of its own. */
const GENERATED = ['CMakeCache.txt', 'CMakeFiles/**', '*.cmake'];

const definedBy = (args: Arguments): [string, string][] =>
  args.values('-D').map((entry) => [entry.replace(/[:=].*/s, ''), entry.slice(entry.indexOf('=') + 1)]);

function configure(args: Arguments, caller: Context): void {
  const [operand] = args.operands;
  const home =
    operand === undefined || args.has('-S') ? undefined : cacheOf(caller, operand).get('CMAKE_HOME_DIRECTORY');
  const source = args.value('-S') ?? home ?? operand ?? '.';
  const name = args.value('--preset');
  const preset = name === undefined ? undefined : new Preset(caller.in(source), 'configure', name);
  const cx = caller.withEnv(Object.fromEntries(preset?.table('environment') ?? []));
  const chosen = preset?.text('binaryDir');
  const build = args.value('-B') ?? (chosen && cx.path(source, chosen)) ?? (home && operand) ?? '.';
  const definitions = new Map([...cacheOf(cx, build), ...(preset?.table('cacheVariables') ?? []), ...definedBy(args)]);
  const prefix = args.value('--install-prefix') ?? preset?.text('installDir');
  if (prefix !== undefined) definitions.set('CMAKE_INSTALL_PREFIX', prefix);
  const toolchain =
    args.value('--toolchain') ?? preset?.text('toolchainFile') ?? definitions.get('CMAKE_TOOLCHAIN_FILE');
  const files = [...args.values('-C'), ...(toolchain ? [toolchain] : []), `${source}/CMakeLists.txt`];
  plans(cx).set(cx.path(build), follow(cx, files, { source, build, definitions, isLive: true }));
  const isInSource = cx.path(build) === cx.path(source);
  if (isInSource) for (const name of GENERATED) cx.write(`${build}/${name}`);
  cx.write(build, { tree: true });
  cx.unknown('PROJECT_CODE', cx.short(`${source}/CMakeLists.txt`));
}

function build(args: Arguments, cx: Context): void {
  const name = args.value('--preset');
  const preset = name === undefined ? undefined : new Preset(cx, 'build', name);
  const [directory = '.', ...rest] = preset ? [preset.build, ...args.operands] : args.operands;
  buildTargets(cx, directory, [...args.values('-t --target'), ...rest, ...(preset?.field('targets')?.strings ?? [])]);
}

function runWorkflow(args: Arguments, cx: Context): void {
  const programs: Record<string, string[]> = {
    configure: ['cmake'],
    build: ['cmake', '--build'],
    test: ['ctest'],
    package: ['cpack'],
  };
  const preset = new Preset(cx, 'workflow', args.value('--preset') ?? args.operands[0] ?? '');
  for (const step of preset.field('steps')?.items ?? []) {
    const program = Object.entries(programs).find(([type]) => type === step.get('type').string)?.[1];
    if (program) step.step(cx, 'config').run([...program, '--preset', step.get('name').string ?? '']);
  }
}

function runScript(args: Arguments, cx: Context, script: string): void {
  if (basename(script) === 'cmake_install.cmake') install(cx, dirname(script));
  else follow(cx, [script], { source: '.', build: '.', definitions: new Map(definedBy(args)), isLive: true });
  cx.unknown('PROJECT_CODE', cx.short(script));
}

export const cmake = defineTool({
  names: 'cmake cmake3',
  docs: 'https://cmake.org/cmake/help/latest/manual/cmake.1.html',
  values: `-S -B -C -D -U -G -T -A -P --toolchain --install-prefix --preset --config --component --prefix -t --target
    --check-build-system`,
  attached: '-j -W -L',
  output: 'plain',
  expand(args, cx) {
    const { words, operands } = args;
    const script = args.value('-P');
    if (words[0] === '-E') runBuiltIn(words.slice(1), cx);
    else if (words.length === 0 || words.some((word) => /^(--?version|-h|--help.*|--list-presets.*|-N)$/.test(word)))
      return;
    else if (args.has('--workflow')) runWorkflow(args, cx);
    else if (args.has('--build')) build(args, cx);
    else if (args.has('--install')) install(cx, operands[0] ?? '.', args.value('--prefix'));
    else if (script === undefined) configure(args, cx);
    else runScript(args, cx, script);
  },
  given: { 'CMakeLists.txt': 'project(x C)\n' },
  examples,
});

import { readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { runsFetched } from '../../fetched.ts';
import { PLAIN } from '../../holes.ts';
import { readCode } from '../../sources.ts';
import type { Arguments } from '../arguments.ts';
import { defineTool } from '../define.ts';

/** The prefixes that this command has set up, by build directory. */
const prefixes = (cx: Context): Map<string, string> => cx.memo('meson prefixes', () => new Map<string, string>());

export const isMesonBuild = (cx: Context, build: string): boolean =>
  prefixes(cx).has(cx.path(build)) || cx.kind(`${build}/meson-info`) !== undefined;

function storedPrefix(cx: Context, build: string): string {
  const options = readConfig(cx, `${build}/meson-info/intro-buildoptions.json`)?.items ?? [];
  const stored = options.find((option) => option.get('name').string === 'prefix')?.get('value').string;
  return prefixes(cx).get(cx.path(build)) ?? stored ?? '/usr/local';
}

export function installMeson(cx: Context, build: string, stage = cx.env('DESTDIR')): void {
  cx.write((stage ? cx.path(build, stage) : '') + storedPrefix(cx, build), { tree: true });
}

/** A wrap is only a fallback for a library that the system lacks, so its download is a "may". */
function downloadWraps(cx: Context): void {
  for (const path of cx.glob('subprojects/*.wrap')) {
    for (const [, wrap] of readConfig(cx, path, 'ini')?.entries.slice(0, 1) ?? []) {
      const directory = `subprojects/${wrap.get('directory').string ?? path.slice('subprojects/'.length, -'.wrap'.length)}`;
      const address = [wrap.get('source_url'), wrap.get('url')].find(({ string }) => string);
      if (!address || cx.kind(directory)) continue;
      const here = address.step(cx, 'build-file');
      here.connect(address.string ?? '');
      here.write(directory, { tree: true });
      runsFetched(here, directory, 'may be downloaded and built');
    }
  }
}

function setUp(args: Arguments, cx: Context): void {
  const [first = '.', second = '.'] = args.operands;
  if (args.has('--version -v --help -h')) return;
  const [build, source] = cx.isFile(`${first}/meson.build`) ? [second, first] : [first, second];
  const defined = args
    .values('-D')
    .find((entry) => entry.startsWith('prefix='))
    ?.slice('prefix='.length);
  prefixes(cx).set(cx.path(build), args.value('--prefix') ?? defined ?? storedPrefix(cx, build));
  for (const { path } of readCode(cx, `${source}/meson.build`)) cx.unknown('PROJECT_CODE', cx.short(path));
  if (args.value('--wrap-mode') !== 'nodownload') downloadWraps(cx.in(source));
  cx.withEnv({ LC_ALL: 'C' }).exec(cx.env('CC') ?? 'cc');
  cx.write(build, { tree: true });
}

function compile(args: Arguments, cx: Context): void {
  const build = args.value('-C') ?? '.';
  cx.write(build, { tree: true });
  cx.unknown('PROJECT_CODE', `the build commands in ${cx.short(build)}`);
  if (args.program === 'meson test' && !args.has('--list')) cx.withEnv({ MALLOC_PERTURB_: PLAIN }).exec(PLAIN);
  if (args.program === 'meson install' && !args.has('-n --dry-run')) installMeson(cx, build, args.value('--destdir'));
}

export const meson = defineTool({
  names: 'meson',
  docs: 'https://mesonbuild.com/Commands.html',
  values:
    '-C -D -j --prefix --destdir --buildtype --wrap-mode --backend --libdir --cross-file --native-file --default-library',
  commands: {
    'setup configure': { expand: setUp },
    'compile test install dist': { expand: compile },
    'subprojects wrap': { expand: (_, cx) => downloadWraps(cx) },
    'introspect help': {},
  },
  expand: setUp,
  given: { 'meson.build': "project('x')\n" },
  examples: [
    {
      run: 'meson setup b && meson test -C b',
      finds: ['set LC_ALL', 'set MALLOC_PERTURB_', 'write b/', 'unknown PROJECT_CODE'],
    },
    { run: 'meson install -C b', finds: ['write b/', 'write /usr/local/', 'unknown PROJECT_CODE'], asks: true },
    {
      run: 'meson setup b --prefix $PWD/dist && ninja -C b install',
      finds: ['set LC_ALL', 'write b/', 'write dist/', 'unknown PROJECT_CODE'],
    },
    {
      run: 'meson setup b',
      given: { 'subprojects/z.wrap': '[wrap-git]\nurl = https://git.example/z\n' },
      finds: [
        'set LC_ALL',
        'write b/',
        'connect git.example',
        'write subprojects/z/',
        'fetched subprojects/z',
        'unknown NOT_ON_DISK',
        'unknown PROJECT_CODE',
      ],
      asks: true,
    },
  ],
});

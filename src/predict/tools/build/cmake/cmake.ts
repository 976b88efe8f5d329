import { basename, dirname } from 'node:path';
import type { Context } from '../../../context.ts';
import { PLAIN } from '../../../holes.ts';
import { readCode } from '../../../sources.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { buildTargets, cached, install, rememberPrefix } from './cache.ts';
import { runBuiltIn } from './commands.ts';

const DOWNLOADS =
  /\b(FetchContent_(Declare|Populate)|ExternalProject_Add|CPMAddPackage|file\s*\(\s*(DOWNLOAD|UPLOAD))\b/i;

/** The language is not followed. The file is bound, and only plain removals and downloads are named. */
function runScript(cx: Context, name: string): void {
  for (const { path, text } of readCode(cx, name)) {
    cx.unknown('PROJECT_CODE', cx.short(path));
    for (const [, list = ''] of text.matchAll(/^file\(REMOVE_RECURSE\s([^()$]*)\)/gm)) {
      const removing = cx.at({ source: path, text: 'file(REMOVE_RECURSE)', mechanism: 'build-file' });
      for (const [, target = ''] of list.matchAll(/"([^"]+)"/g))
        removing.remove(target, { tree: cx.kind(target) === 'directory' });
    }
    if (!DOWNLOADS.test(text)) continue;
    for (const [index, line] of text.split('\n').entries()) {
      const address = /^[^#]*?\b(?:GIT_REPOSITORY|URL|DOWNLOAD|UPLOAD\s+\S+)\s+"?(\w+:\/\/[^\s")]+)/.exec(line)?.[1];
      const step = { source: path, line: index + 1, text: line, mechanism: 'build-file' } as const;
      if (address) cx.at(step).connect(address.replace(/\$\{\w*\}/g, PLAIN));
    }
  }
}

/** A preset names its own build directory, which by custom lies in the project. */
const presetBuild = (args: Arguments): string | undefined => (args.has('--preset') ? PLAIN : undefined);

function configure(args: Arguments, cx: Context): void {
  const [operand] = args.operands;
  const home = operand === undefined || args.has('-S') ? undefined : cached(cx, operand, 'CMAKE_HOME_DIRECTORY');
  const source = args.value('-S') ?? home?.value ?? operand ?? '.';
  const build = args.value('-B') ?? presetBuild(args) ?? (home && operand) ?? '.';
  const defined = args.values('-D').flatMap((entry) => /^CMAKE_INSTALL_PREFIX(?::\w+)?=(.*)/s.exec(entry)?.[1] ?? []);
  const prefix = args.value('--install-prefix') ?? defined.at(-1);
  if (prefix !== undefined) rememberPrefix(cx, build, prefix);
  for (const script of [...args.values('-C --toolchain'), `${source}/CMakeLists.txt`]) runScript(cx, script);
  cx.write(build, { tree: true });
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
    else if (args.has('--build --workflow')) {
      const [build = '.', ...rest] = operands;
      buildTargets(cx, presetBuild(args) ?? build, [...args.values('-t --target'), ...rest]);
    } else if (args.has('--install')) install(cx, operands[0] ?? '.', args.value('--prefix'));
    else if (script === undefined) configure(args, cx);
    else {
      runScript(cx, script);
      if (basename(script) === 'cmake_install.cmake') install(cx, dirname(script));
    }
  },
  given: { 'CMakeLists.txt': 'project(x C)\n' },
  examples: [
    { run: 'cmake -S . -B build -DCMAKE_BUILD_TYPE=Release', finds: ['write build/', 'unknown PROJECT_CODE'] },
    { run: 'cd out && cmake ..', given: { 'out/': '' }, finds: ['write out/', 'unknown PROJECT_CODE'] },
    { run: 'cmake --build build -j 4', finds: ['write build/', 'unknown PROJECT_CODE'] },
    { run: 'cmake --install b', finds: ['write /usr/local/', 'write b/install_manifest.txt'], asks: true },
    { run: 'cmake --install b --prefix dist', finds: ['write dist/', 'write b/install_manifest.txt'] },
    {
      run: 'cmake -B b -DCMAKE_INSTALL_PREFIX=dist && cmake --build b --target install',
      finds: ['write b/', 'write dist/', 'write b/install_manifest.txt', 'unknown PROJECT_CODE'],
    },
    {
      run: 'DESTDIR=stage cmake --install b',
      given: { 'b/CMakeCache.txt': 'CMAKE_INSTALL_PREFIX:PATH=/opt/x\n' },
      finds: ['set DESTDIR', 'write stage/opt/x/', 'write b/install_manifest.txt'],
    },
    {
      run: 'cmake -P get.cmake',
      given: { 'get.cmake': 'file(DOWNLOAD https://files.example/x.zip x.zip)\n' },
      finds: ['connect files.example', 'unknown PROJECT_CODE'],
      asks: true,
    },
    {
      run: 'cmake -P clean.cmake',
      given: { 'clean.cmake': 'file(REMOVE_RECURSE\n  "a.o"\n)\n', 'a.o': '' },
      finds: ['delete a.o', 'unknown PROJECT_CODE'],
    },
    { run: 'cmake -E chdir sub cmake -E touch a', finds: ['write sub/a'] },
    { run: 'cmake -E compare_files a b; cmake --version; cmake -LA -N build' },
  ],
});

import { dirname } from 'node:path';
import type { Context } from '../../context.ts';
import { derived, PLAIN } from '../../holes.ts';
import { Arguments } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { namedAfter, onlyDescribesItself, produce, toolchainNames, withResponseFiles } from './toolchain.ts';

const VALUES = `-o --output -x -I -L -l -D -U -B -T -u -z -e -F -MF -MT -MQ -MJ -include -imacros -isystem -iquote -idirafter
  -isysroot -iprefix -Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm -arch -target -framework -install_name -rpath
  -compatibility_version -current_version --param --sysroot -wrapper -aux-info -dumpbase -dumpdir`;

/** Most options are whole words, but these may have their value attached. */
function parse(program: string, words: readonly string[]): Arguments {
  const split = words.flatMap((word) => /^(-o(?!bj|penmp|rder)|-M[FJ])(.+)$/s.exec(word)?.slice(1) ?? word);
  return new Arguments(program, split, { values: VALUES, longOnly: true });
}

function besideOutput(args: Arguments, inputs: readonly string[], extension: string): string[] {
  const output = args.value('-o --output');
  if (output === '/dev/null') return [];
  if (output === undefined) return inputs.map((input) => namedAfter(input, extension));
  return [`${dirname(output)}/${namedAfter(output, extension)}`];
}

function outputsOf(args: Arguments, inputs: readonly string[]): string[] {
  const named = args.value('-o --output');
  if (args.has('-fsyntax-only')) return [];
  if (named !== undefined) return [named];
  if (args.has('-E -M -MM')) return [];
  if (args.has('-S')) return inputs.map((input) => namedAfter(input, args.has('-emit-llvm') ? '.ll' : '.s'));
  const objectOf = (input: string): string => (/\.h(h|pp)?$/.test(input) ? `${input}.gch` : namedAfter(input, '.o'));
  return args.has('-c') ? inputs.map(objectOf) : ['a.out'];
}

/** Dependency lists, link maps and coverage notes. */
function sideFilesOf(args: Arguments, inputs: readonly string[]): string[] {
  const lists = args.values('-MF');
  const passedOn = args.words.flatMap(
    (word) => /^-W(?:p,-MM?D,|l,(?:.*,)?--?(?:Map|out-implib)[,=])([^,]+)/.exec(word)?.[1] ?? [],
  );
  return [
    ...(lists.length === 0 && args.has('-MD -MMD') ? besideOutput(args, inputs, '.d') : lists),
    ...(args.has('--coverage -ftest-coverage') ? besideOutput(args, inputs, '.gcno') : []),
    ...args.values('-MJ -aux-info'),
    ...passedOn,
  ];
}

function runExtensions(args: Arguments, cx: Context): void {
  for (const plugin of args.values('-fplugin -fpass-plugin'))
    cx.unknown('PROJECT_CODE', `the compiler plugin ${plugin}`);
  // The wrapper is given the compiler's own passes to run.
  for (const wrapper of args.values('-wrapper')) cx.run([...wrapper.split(','), PLAIN]);
}

export const cc = defineTool({
  names: 'cc c++ gcc g++ clang clang++ c89 c99 gfortran tcc',
  pattern: toolchainNames('cc|c\\+\\+|gcc|g\\+\\+|clang|clang\\+\\+|gfortran'),
  docs: 'https://gcc.gnu.org/onlinedocs/gcc/Overall-Options.html',
  output: 'plain',
  expand({ program, words }, cx) {
    const args = parse(program, withResponseFiles(cx, words));
    const inputs = args.operands;
    const isQuery = args.words.some((word) => /^--?(print-|dump(version|fullversion|machine|specs)|###)/.test(word));
    if (inputs.length === 0 || isQuery || onlyDescribesItself(args)) return;
    runExtensions(args, cx);
    // Diagnostics quote the source, as preprocessing does.
    const shown = [...inputs, ...args.values('-include')].map((input) => cx.read(input));
    // A list of headers, which a Makefile then includes, holds no recipe.
    if (args.has('-M -MM')) cx.print('\n');
    else if (args.has('-E')) cx.print(derived(...shown));
    produce(cx, ...outputsOf(args, inputs), ...sideFilesOf(args, inputs));
  },
  examples: [
    { run: 'cc main.c', finds: ['write a.out'] },
    { run: 'gcc -O2 -I include -Wall -o app main.c -lm && ./app', finds: ['write app', 'unknown NOT_ON_DISK'] },
    { run: 'g++-12 -c src/a.cpp b.cpp', finds: ['write a.o', 'write b.o'] },
    { run: 'arm-none-eabi-gcc -S main.c', finds: ['write main.s'] },
    { run: 'clang -c -MMD -MP main.c -obuild/main.o', finds: ['write build/main.o', 'write build/main.d'] },
    { run: 'cc -MM -MF deps.mk -MT main.o main.c', finds: ['write deps.mk'] },
    { run: 'cc main.o -Wl,-Map=app.map -o ~/bin/app', finds: ['write app.map', 'write ~/bin/app'], asks: true },
    { run: 'cc @flags main.c', given: { flags: '-o "my app"\n' }, finds: ['write my app'] },
    { run: 'gcc -fplugin=./check.so -fsyntax-only main.c', finds: ['unknown PROJECT_CODE'] },
    { run: 'gcc -wrapper ./wrap,log -c a.c', given: { wrap: '#!/bin/sh\n: > $1' }, finds: ['write log', 'write a.o'] },
    { run: 'cc -E -x c .env', finds: ['read .env'], asks: true },
    { run: 'cc -x c - -o /dev/null' },
    {
      run: 'sh build.sh',
      given: { 'build.sh': '"$(uname)-gcc" -o app main.c; "$(uname)" -o other notes.txt' },
      finds: ['write app', 'unknown COMPUTED_CODE'],
    },
    { run: 'cc -M main.c' },
    { run: 'cc -E main.c' },
    { run: 'gcc --version; gcc -v; gcc -dumpmachine; gcc -### main.c' },
  ],
});

export const cpp = defineTool({
  names: 'cpp',
  pattern: toolchainNames('cpp'),
  docs: 'https://gcc.gnu.org/onlinedocs/cpp/Invocation.html',
  expand({ program, words }, cx) {
    const args = parse(program, words);
    const [input = '-', output = args.value('-o')] = args.operands;
    cx.print(cx.read(input));
    produce(cx, output, ...args.values('-MF'));
  },
  examples: [{ run: 'cpp -I include main.c main.i', finds: ['write main.i'] }, { run: 'cpp main.c' }],
});

export const ccache = defineTool({
  names: 'ccache sccache',
  docs: 'https://ccache.dev/manual/latest.html',
  stopsAtOperand: true,
  output: 'plain',
  expand({ options, operands }, cx) {
    if (options.length === 0) cx.run(operands);
  },
  examples: [{ run: 'ccache cc -c main.c', finds: ['write main.o'] }, { run: 'ccache -M 5G' }],
});

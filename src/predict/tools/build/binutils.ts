import { basename } from 'node:path';
import { PLAIN } from '../../holes.ts';
import { Arguments } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { onlyDescribesItself, produce, toolchainNames, withResponseFiles } from './toolchain.ts';

const DOCS = 'https://sourceware.org/binutils/docs';

const ld = defineTool({
  names: 'ld ld.bfd ld.gold ld.lld mold',
  pattern: toolchainNames('ld(\\.(bfd|gold|lld))?'),
  docs: `${DOCS}/ld/Options.html`,
  output: 'plain',
  expand({ program, words }, cx) {
    const values = '-o --output -Map --Map -L -l -T -m -e -z -soname -rpath -plugin --plugin';
    const args = new Arguments(program, withResponseFiles(cx, words), { values, longOnly: true });
    if (args.operands.length === 0 || onlyDescribesItself(args)) return;
    for (const plugin of args.values('-plugin --plugin')) cx.unknown('PROJECT_CODE', `the linker plugin ${plugin}`);
    produce(cx, args.value('-o --output') ?? 'a.out', args.value('-Map --Map'));
  },
  examples: [
    { run: 'ld -T link.ld -Map=app.map -o app main.o', finds: ['write app', 'write app.map'] },
    { run: 'x86_64-linux-gnu-ld main.o', finds: ['write a.out'] },
    { run: 'ld -v' },
  ],
});

const assembler = defineTool({
  names: 'as',
  pattern: toolchainNames('as'),
  docs: `${DOCS}/as/Invoking.html`,
  values: '-o -I --MD --defsym',
  output: 'none',
  expand(args, cx) {
    if (!onlyDescribesItself(args)) produce(cx, args.value('-o') ?? 'a.out', args.value('--MD'));
  },
  examples: [{ run: 'as -o boot.o boot.s', finds: ['write boot.o'] }, { run: 'as --version' }],
});

const ar = defineTool({
  names: 'ar',
  pattern: toolchainNames('ar'),
  docs: `${DOCS}/binutils/ar-cmdline.html`,
  output: 'plain',
  expand({ program, words }, cx) {
    const args = new Arguments(program, words, { values: '--plugin --target --output' });
    const letters = args.options.flatMap(({ name }) => (name.startsWith('--') ? [] : name.slice(1))).join('');
    const operands = [...args.operands];
    const mode = letters || (operands.shift() ?? '');
    // These modifiers take a member's name or a count before the archive.
    const [archive, ...members] = operands.slice(Number(/[abi]/.test(mode)) + Number(mode.includes('N')));
    if (mode.includes('M')) cx.unknown('UNMODELLED', 'ar -M');
    else if (archive === undefined || mode.includes('t')) return;
    else if (mode.includes('p')) cx.print(cx.read(archive));
    else if (!mode.includes('x')) produce(cx, archive);
    else
      produce(
        cx.in(args.value('--output') ?? '.'),
        ...(members.length > 0 ? members : [PLAIN]).map((name) => basename(name)),
      );
  },
  examples: [
    { run: 'ar rcs libx.a a.o b.o', finds: ['write libx.a'] },
    { run: 'llvm-ar-14 -r -c libx.a a.o', finds: ['write libx.a'] },
    { run: 'ar rb a.o libx.a b.o', finds: ['write libx.a'] },
    { run: 'ar x libx.a a.o', finds: ['write a.o'] },
    { run: 'ar tv libx.a' },
  ],
});

const ranlib = defineTool({
  names: 'ranlib',
  pattern: toolchainNames('ranlib'),
  docs: `${DOCS}/binutils/ranlib.html`,
  values: '--plugin',
  output: 'none',
  expand: ({ operands }, cx) => produce(cx, ...operands),
  examples: [{ run: 'ranlib libx.a', finds: ['write libx.a'] }],
});

const SECTION_OPTIONS = `-I --input-target -O --output-target -F --target -R --remove-section -K --keep-symbol
  -N --strip-symbol --keep-section`;

const strip = defineTool({
  names: 'strip',
  pattern: toolchainNames('strip'),
  docs: `${DOCS}/binutils/strip.html`,
  values: `-o ${SECTION_OPTIONS}`,
  output: 'none',
  expand: (args, cx) => produce(cx, ...(args.has('-o') ? args.values('-o') : args.operands)),
  examples: [
    { run: 'strip -R .comment app', finds: ['write app'] },
    { run: 'strip -o small app', finds: ['write small'] },
  ],
});

const objcopy = defineTool({
  names: 'objcopy',
  pattern: toolchainNames('objcopy'),
  docs: `${DOCS}/binutils/objcopy.html`,
  values: `${SECTION_OPTIONS} -B -j --only-section -G -L -W --add-section --dump-section --rename-section --update-section
    --set-section-flags --redefine-sym --add-gnu-debuglink --gap-fill --pad-to --change-addresses`,
  output: 'none',
  expand(args, cx) {
    produce(cx, args.operands.at(-1), ...args.values('--dump-section').map((value) => value.replace(/^[^=]*=/, '')));
  },
  examples: [
    { run: 'objcopy -O binary app app.bin', finds: ['write app.bin'] },
    { run: 'objcopy --dump-section .text=code app', finds: ['write app', 'write code'] },
  ],
});

const inspectors = defineTool({
  names: 'nm objdump readelf size addr2line c++filt otool',
  pattern: toolchainNames('nm|objdump|readelf|size|addr2line'),
  docs: `${DOCS}/binutils/`,
  operands: 'read',
  examples: [{ run: 'nm -D libx.so' }, { run: 'objdump -s -b binary .env', finds: ['read .env'], asks: true }],
});

const pkgConfig = defineTool({
  names: 'pkg-config pkgconf',
  pattern: toolchainNames('pkg-config'),
  docs: 'https://man.archlinux.org/man/pkgconf.1',
  expand(args, cx) {
    // Flags and versions are plain words. A variable is often a directory anywhere on the system.
    if (!args.has('--variable')) cx.print(`${PLAIN}\n`);
  },
  examples: [{ run: 'cc $(pkg-config --cflags --libs zlib) -o app main.c', finds: ['write app'] }],
});

export const binutils = [ld, assembler, ar, ranlib, strip, objcopy, inspectors, pkgConfig];

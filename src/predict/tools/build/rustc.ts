import type { Arguments } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { namedAfter, onlyDescribesItself, produce } from './toolchain.ts';

const EXTENSIONS: Readonly<Record<string, string>> = {
  asm: '.s',
  obj: '.o',
  'llvm-ir': '.ll',
  'llvm-bc': '.bc',
  mir: '.mir',
  'dep-info': '.d',
};
const LIBRARIES: Readonly<Record<string, string>> = {
  lib: '.rlib',
  rlib: '.rlib',
  staticlib: '.a',
  dylib: '.so',
  cdylib: '.so',
  'proc-macro': '.so',
};

function defaultName(args: Arguments, crate: string, kind: string): string {
  const library = kind === 'metadata' ? '.rmeta' : LIBRARIES[args.value('--crate-type') ?? ''];
  if (EXTENSIONS[kind] || !library) return crate + (EXTENSIONS[kind] ?? '');
  return `lib${crate.replaceAll('-', '_')}${library}`;
}

export const rustc = defineTool({
  names: 'rustc',
  docs: 'https://doc.rust-lang.org/rustc/command-line-arguments.html',
  values: `-o --out-dir --crate-name --crate-type --edition --emit --print --explain --target --cfg --extern --sysroot
    --error-format -C --codegen -L -l -A -W -D -F -Z`,
  expand(args, cx) {
    const input = args.operands.find((word) => !word.startsWith('+'));
    if (input === undefined || onlyDescribesItself(args) || args.has('--print -V')) return;
    const crate = args.value('--crate-name') ?? (input === '-' ? 'rust_out' : namedAfter(input, ''));
    const emitted = args.values('--emit').flatMap((list) => list.split(','));
    for (const item of emitted.length > 0 ? emitted : ['link']) {
      const [kind = '', path = args.value('-o')] = item.split('=');
      produce(cx, path ?? `${args.value('--out-dir') ?? '.'}/${defaultName(args, crate, kind)}`);
    }
    for (const setting of args.values('-C --codegen')) if (setting.startsWith('linker=')) cx.run([setting.slice(7)]);
  },
  examples: [
    { run: 'rustc --edition 2021 src/main.rs', finds: ['write main'] },
    {
      run: 'rustc --crate-type lib --emit=link,dep-info --out-dir out x.rs',
      finds: ['write out/libx.rlib', 'write out/x.d'],
    },
    { run: 'rustc -O main.rs -o app', finds: ['write app'] },
    { run: 'rustc +stable -vV; rustc --print sysroot' },
  ],
});

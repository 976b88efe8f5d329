import { defineTool } from '../define.ts';
import { rewrite } from '../rewrite.ts';
import { onlyDescribesItself } from './toolchain.ts';

const clangFormat = defineTool({
  names: 'clang-format',
  pattern: /^clang-format-\d+$/,
  docs: 'https://clang.llvm.org/docs/ClangFormat.html',
  values: '-style --style --assume-filename --lines',
  longOnly: true,
  expand(args, cx) {
    if (!args.has('-i') || args.has('-n --dry-run')) cx.print(args.operands.map((path) => cx.read(path)).join(''));
    else if (args.operands.length > 0) rewrite(cx, args.operands);
  },
  examples: [
    { run: 'clang-format -style=file -i a.c', finds: ['write a.c'] },
    { run: 'clang-format -i --dry-run a.c' },
  ],
});

const shfmt = defineTool({
  names: 'shfmt',
  docs: 'https://github.com/mvdan/sh/blob/master/cmd/shfmt/shfmt.1.scd',
  values: '-i --indent -ln --language-dialect --filename',
  longOnly: true,
  expand(args, cx) {
    if (args.has('-w --write')) rewrite(cx, args.operands);
    else cx.print([cx.stdin, ...args.operands.map((path) => cx.read(path))].join(''));
  },
  examples: [{ run: 'shfmt -i 2 -w a.sh', finds: ['write a.sh'] }, { run: 'shfmt -d a.sh' }],
});

const gcov = defineTool({
  names: 'gcov',
  pattern: /^gcov-\d+$/,
  docs: 'https://gcc.gnu.org/onlinedocs/gcc/Invoking-Gcov.html',
  values: '-o --object-directory --object-file -s --source-prefix',
  output: 'plain',
  expand(args, cx) {
    if (args.operands.length === 0 || onlyDescribesItself(args) || args.has('-n --no-output -t --stdout')) return;
    cx.write(args.has('-j --json-format') ? '*.gcov.json.gz' : '*.gcov');
  },
  examples: [{ run: 'gcov -o build main.c', finds: ['write *.gcov'] }, { run: 'gcov -n main.c' }],
});

const ldd = defineTool({
  names: 'ldd',
  docs: 'https://man7.org/linux/man-pages/man1/ldd.1.html',
  sets: 'LD_TRACE_LOADED_OBJECTS=1',
  expand: (args, cx) => void (args.operands.length > 0 && cx.exec('ld.so')),
  examples: [{ run: 'ldd app', finds: ['set LD_TRACE_LOADED_OBJECTS'] }, { run: 'ldd --version' }],
});

export const checkers = [clangFormat, shfmt, gcov, ldd];

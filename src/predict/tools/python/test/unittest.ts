import type { Rule } from '../../define.ts';
import { filesBelow, filesLabelled, runTests } from './files.ts';

export const UNITTEST_FILES = 'test*.py';

/** https://docs.python.org/3/library/unittest.html#command-line-interface */
export const unittest: Rule = {
  values: '-k --durations -s --start-directory -p --pattern -t --top-level-directory',
  expand(args, cx) {
    if (args.has('-h --help')) return;
    const [first = 'discover', start = args.value('-s --start-directory') ?? '.', pattern] = args.operands;
    const files =
      first === 'discover'
        ? filesBelow(cx, start, [pattern ?? args.value('-p --pattern') ?? UNITTEST_FILES])
        : args.operands.flatMap((label) => filesLabelled(cx, label, UNITTEST_FILES));
    runTests(cx, files);
  },
};

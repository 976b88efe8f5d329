import { dirname } from 'node:path';
import type { Context } from '../../../context.ts';
import { isKnown } from '../../../holes.ts';
import { readCode, reportAbsent } from '../../../sources.ts';
import { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { withResponseFiles } from '../toolchain.ts';
import { javaExamples } from './examples.ts';
import { runGradleWrapper, runMavenWrapper } from './wrappers.ts';

const VALUES = '-cp -classpath --class-path -p --module-path --add-modules --add-opens --add-exports --source';

function runJar(cx: Context, path: string): void {
  if (!cx.isFile(path) && !cx.analysis.files.isUnsettled(cx.path(path))) reportAbsent(cx, path);
  else if (cx.analysis.files.isWritten(cx.path(path))) readCode(cx, path);
  else cx.analysis.snapshot.identify(cx.real(path));
  cx.unknown('PROJECT_CODE', cx.short(path));
}

export const java = defineTool({
  names: 'java',
  docs: 'https://docs.oracle.com/en/java/javase/21/docs/specs/man/java.html',
  expand({ program, words }, cx) {
    const args = new Arguments(program, withResponseFiles(cx, words), {
      values: VALUES,
      longOnly: true,
      stopsAtOperand: true,
    });
    // Options that a wrapper script has computed come before the name of what it starts.
    const wrapperAt = args.operands.findIndex((word) =>
      /(GradleWrapperMain|gradle-wrapper\.jar|MavenWrapperMain)$/.test(word),
    );
    const [main, ...rest] = args.operands.slice(Math.max(0, wrapperAt));
    if (main === undefined) return;
    const jar = words.find((word) => /wrapper\.jar$/.test(word) && cx.isFile(word));
    const root = jar === undefined ? '.' : `${dirname(jar)}/../..`;
    if (main.endsWith('MavenWrapperMain')) runMavenWrapper(cx, rest, root);
    else if (wrapperAt !== -1) runGradleWrapper(cx, rest, root);
    else if (args.has('-jar') && isKnown(main)) runJar(cx, main);
    else if (main.endsWith('.java'))
      for (const { path } of readCode(cx, main)) cx.unknown('PROJECT_CODE', cx.short(path));
    else cx.unknown('PROJECT_CODE', main);
  },
  examples: javaExamples,
});

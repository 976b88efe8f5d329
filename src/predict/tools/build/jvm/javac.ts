import { dirname } from 'node:path';
import { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { produce, withResponseFiles } from '../toolchain.ts';

const VALUES = `-d -s -h -cp -classpath --class-path -sourcepath --source-path -p --module-path -m --module -encoding -source
  --source -target --target --release -processor -processorpath --processor-path --add-modules`;

export const javac = defineTool({
  names: 'javac',
  docs: 'https://docs.oracle.com/en/java/javase/21/docs/specs/man/javac.html',
  expand({ program, words }, cx) {
    const args = new Arguments(program, withResponseFiles(cx, words), { values: VALUES, longOnly: true });
    if (args.operands.length === 0 && !args.has('-m --module')) return;
    for (const directory of args.values('-d -s -h')) cx.write(directory, { tree: true });
    // One source holds any number of classes.
    if (!args.has('-d')) produce(cx, ...args.operands.map((source) => `${dirname(source)}/*.class`));
    if (args.has('-processor -processorpath --processor-path')) cx.unknown('PROJECT_CODE', 'annotation processors');
  },
  examples: [
    { run: 'javac -cp lib/x.jar src/Main.java', finds: ['write src/*.class'] },
    { run: 'javac -d out -processor Gen Main.java', finds: ['write out/', 'unknown PROJECT_CODE'] },
    { run: 'javac -version' },
  ],
});

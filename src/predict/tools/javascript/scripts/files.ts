import { basename } from 'node:path';
import type { Context } from '../../../context.ts';
import { carries, SECRET } from '../../../holes.ts';
import { lineFinder } from '../../../lines.ts';
import { readSource } from '../../../sources.ts';
import { defineTool } from '../../define.ts';
import { isOn } from '../options.ts';

/** These tools expand globs themselves. One with a star stays a glob in the record. */
const expandBraces = (cx: Context, word: string): string[] => (/^[^*]*[{?][^*]*$/.test(word) ? cx.glob(word) : [word]);

export const rimraf = defineTool({
  names: 'rimraf del del-cli premove',
  docs: 'https://github.com/isaacs/rimraf#cli',
  values: '--cwd',
  output: 'none',
  expand(args, outer) {
    if (args.program.startsWith('del') && isOn(args, '-d --dry-run')) return;
    const cx = outer.in(args.value('--cwd') ?? '.');
    for (const path of args.operands
      .filter((word) => !word.startsWith('!'))
      .flatMap((word) => expandBraces(cx, word))) {
      cx.remove(path, { tree: !cx.isFile(path) });
    }
  },
  given: { 'dist/a.js': '', 'a.log': '' },
  examples: [
    { run: 'rimraf dist a.log', finds: ['delete dist/', 'delete a.log'] },
    { run: `del-cli '{dist,lib}' '*.log' '!keep.log'`, finds: ['delete dist/', 'delete *.log'] },
    { run: 'del-cli --dry-run dist' },
    { run: 'rimraf ~/notes', finds: ['delete ~/notes/'], asks: true },
  ],
});

export const mkdirp = defineTool({
  names: 'mkdirp make-dir',
  packages: 'make-dir-cli',
  docs: 'https://github.com/isaacs/node-mkdirp#cli',
  values: '-m --mode',
  output: 'none',
  expand({ operands }, cx) {
    for (const path of operands) cx.makeDirectory(path);
  },
  examples: [{ run: 'mkdirp -m 755 a/b', finds: ['write a/b'] }],
});

export const shx = defineTool({
  names: 'shx',
  docs: 'https://github.com/shelljs/shx',
  stopsAtOperand: true,
  output: 'none',
  // Its commands are written in JavaScript, and do what the programs of the same names do.
  expand: ({ operands }, cx) => cx.run(operands),
  examples: [{ run: 'shx --silent touch a', finds: ['write a'] }],
});

export const copiers = defineTool({
  names: 'cpy copyfiles copyup cpx ncp',
  packages: 'cpy-cli cpx2',
  docs: 'https://github.com/sindresorhus/cpy-cli',
  values: '--cwd --rename -u --up -e --exclude',
  output: 'none',
  expand(args, outer) {
    const cx = outer.in(args.value('--cwd') ?? '.');
    const [target, ...sources] = args.operands.toReversed();
    if (target === undefined || sources.length === 0 || args.has('--dry-run')) return;
    for (const source of sources) {
      const name = args.value('--rename') ?? basename(source);
      // Where a file lands below the target depends on options, except for one that is named without a directory.
      const isPlaced = cx.isFile(source) && (source === basename(source) || args.has('-f --flat'));
      if (args.program === 'ncp') cx.copy(source, target);
      else if (isPlaced) cx.copy(source, `${target}/${name}`);
      else cx.write(target, { tree: true, content: carries(cx.read(source), 'secret') ? SECRET : undefined });
    }
  },
  given: { 'src/a.css': '', 'README.md': '', '.env': '' },
  examples: [
    { run: `copyfiles -u 1 'src/**/*.css' dist`, finds: ['write dist/'] },
    { run: 'cpy README.md dist', finds: ['write dist/README.md'] },
    { run: 'ncp src lib', finds: ['write lib/'] },
    { run: 'cpy .env /tmp/out --rename=vars', finds: ['read .env', 'write /tmp/out/vars'], asks: true },
  ],
});

export const patchPackage = defineTool({
  names: 'patch-package',
  docs: 'https://github.com/ds300/patch-package#usage',
  values: '--patch-dir --exclude --include --append',
  expand(args, cx) {
    const directory = args.value('--patch-dir') ?? 'patches';
    if (args.operands.length > 0) {
      cx.write(directory, { tree: true });
      cx.connect('registry.npmjs.org', { traits: ['default-registry'], note: 'a clean copy to compare with' });
      return;
    }
    for (const source of cx.glob(`${directory}/**/*.patch`)) {
      const file = readSource(cx, source);
      if (!file) continue;
      const lineAt = lineFinder(file.text);
      for (const { 0: text, 1: path = '', index } of file.text.matchAll(/^\+\+\+ b\/([^\t\r\n]+)/gm)) {
        cx.at({ source: file.path, line: lineAt(index), text, mechanism: 'config' }).write(path);
      }
    }
  },
  examples: [
    { run: 'patch-package' },
    {
      run: 'patch-package',
      given: { 'patches/a+1.0.0.patch': '--- a/node_modules/a/index.js\n+++ b/node_modules/a/index.js\n' },
      finds: ['write node_modules/a/index.js'],
    },
  ],
});

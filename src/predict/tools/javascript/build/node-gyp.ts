import type { Context } from '../../../context.ts';
import { lineFinder } from '../../../lines.ts';
import { readSource } from '../../../sources.ts';
import { defineTool } from '../../define.ts';

/** `<!(command)` and `<!@(command)`, up to the quote that ends the string that holds them. */
const EXPANSION = /(["'])[^"'\n]{0,200}?<!@?\(((?:\\.|(?!\1)[^\\\n]){1,2000})\)/g;

/** A gyp file is a Python literal, and the commands in it run while it is read. */
function configure(cx: Context): void {
  const file = readSource(cx, 'binding.gyp');
  if (!file) return;
  const lineAt = lineFinder(file.text);
  for (const { 2: escaped = '', index } of file.text.matchAll(EXPANSION)) {
    const text = escaped.replace(/\\(["'\\])/g, '$1');
    cx.at({ source: file.path, line: lineAt(index), text, mechanism: 'build-file' }).shell(text);
  }
  if (/["'](actions|rules|postbuilds)["']/.test(file.text)) cx.unknown('PROJECT_CODE', 'the actions in binding.gyp');
}

export const nodeGyp = defineTool({
  names: 'node-gyp',
  docs: 'https://github.com/nodejs/node-gyp#commands',
  values: '-C --directory -j --jobs --target --arch --nodedir --dist-url --python --devdir',
  expand(args, outer) {
    const cx = outer.in(args.value('-C --directory') ?? '.');
    const does = (...commands: string[]): boolean => args.operands.some((word) => commands.includes(word));
    if (does('clean', 'rebuild') && cx.kind('build')) cx.remove('build', { tree: true });
    if (does('configure', 'rebuild', 'install') && !args.has('--nodedir') && !cx.env('npm_config_nodedir')) {
      const mirror = args.value('--dist-url');
      cx.connect(mirror ?? 'nodejs.org', {
        traits: mirror ? [] : ['default-registry'],
        note: 'headers, unless cached',
      });
    }
    if (does('configure', 'rebuild')) configure(cx);
    if (does('configure', 'build', 'rebuild')) cx.write('build', { tree: true });
  },
  examples: [
    { run: 'node-gyp rebuild', finds: ['connect nodejs.org', 'write build/'] },
    { run: 'node-gyp clean', given: { 'build/': '' }, finds: ['delete build/'] },
    {
      run: 'node-gyp configure --nodedir /usr',
      given: { 'binding.gyp': `{ "targets": [{ "include_dirs": ["<!@(touch \\"a b\\")", "src"] }] }` },
      finds: ['write build/', 'write a b'],
    },
  ],
});

import { defineTool } from '../../define.ts';
import { packed, unpack } from '../archives/packing.ts';
import { below, lastName } from '../paths.ts';
import { copyPath } from './copy.ts';

export const ditto = defineTool({
  names: 'ditto',
  docs: 'https://keith.github.io/xcode-man-pages/ditto.1.html',
  values: '--arch --bom --zlibCompressionLevel',
  output: 'none',
  expand(args, cx) {
    const [sources, target = ''] = [args.operands.slice(0, -1), args.operands.at(-1)];
    if (args.has('-c')) cx.write(target, { content: packed(cx, sources, []) });
    else if (args.has('-x')) for (const archive of sources) unpack(cx, target, cx.read(archive));
    else {
      // Unlike `cp`, it merges a directory's contents into the target.
      const isInto = (source: string): boolean => cx.isFile(source) && cx.kind(target) === 'directory';
      for (const source of sources) copyPath(cx, source, isInto(source) ? below(target, lastName(source)) : target);
    }
  },
  given: { 'src/a': '', 'out/': '' },
  examples: [
    { run: 'ditto src out', finds: ['write out/'] },
    { run: 'ditto src/a out', finds: ['write out/a'] },
    { run: 'ditto -c -k --keepParent src a.zip', finds: ['write a.zip'] },
    { run: 'ditto -xk a.zip out', finds: ['write out/'] },
  ],
});

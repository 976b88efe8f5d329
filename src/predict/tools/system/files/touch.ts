import { defineTool } from '../../define.ts';

export const touch = defineTool({
  names: 'touch',
  docs: 'https://www.gnu.org/software/coreutils/manual/html_node/touch-invocation.html',
  values: '-d --date -r --reference -t',
  output: 'none',
  expand({ operands }, cx) {
    for (const path of operands) cx.write(path, { content: '', append: true });
  },
  examples: [
    { run: 'touch -r a b', finds: ['write b'] },
    { run: 'touch ~/.hushlogin', finds: ['write ~/.hushlogin'], asks: true },
  ],
});

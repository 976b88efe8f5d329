import { echoed, formatted } from '../../printing.ts';
import { defineTool } from '../define.ts';

/** The programs behind shell builtins, which wrappers such as `xargs` and `sudo` reach. */
export const echo = defineTool({
  names: 'echo printf pwd true false test [',
  docs: 'https://www.gnu.org/software/coreutils/manual/html_node/echo-invocation.html',
  output: 'none',
  expand({ program, words }, cx) {
    if (program === 'echo') cx.print(echoed(words));
    if (program === 'printf') cx.print(formatted(words));
    if (program === 'pwd') cx.print(`${cx.cwd}\n`);
  },
  examples: [{ run: 'touch "$(env printf %s-%d a 1)"', finds: ['write a-1'] }, { run: 'env true' }],
});

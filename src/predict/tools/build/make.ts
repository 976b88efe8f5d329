import { buildFromAutomake } from '../../autoconf/automake.ts';
import type { Context } from '../../context.ts';
import { goalsOf, MAKE_SYNTAX } from '../../make/options.ts';
import { runMake } from '../../make/run.ts';
import { environmentListing } from '../../printing.ts';
import { defineTool } from '../define.ts';
import { buildTargets, plans } from './cmake/project.ts';

/** A Makefile cannot be read when this same command generates both it and the `configure` that writes it. */
function makeUnread(cx: Context, goals: readonly string[]): void {
  if (!cx.analysis.files.isWritten(cx.path(cx.findUp('configure') ?? 'configure'))) return;
  if (goals.length === 0 || goals.some((goal) => /^(all|check|install.*)$/.test(goal)))
    buildFromAutomake(cx, goals.includes('check'));
  if (goals.some((goal) => /^(un)?install/.test(goal)))
    cx.write('/usr/local', { tree: true, note: 'unless configure is given another prefix' });
}

export const make = defineTool({
  names: 'make gmake',
  docs: 'https://www.gnu.org/software/make/manual/html_node/Options-Summary.html',
  ...MAKE_SYNTAX,
  output: 'none',
  expand(args, cx) {
    if (args.has('-v --version -h --help')) return;
    if (args.has('-p --print-data-base')) cx.print(environmentListing(cx));
    const here = cx.in(args.value('-C --directory') ?? '.');
    const hasText = here.isFile('Makefile') && cx.analysis.files.versions(here.real('Makefile')).some(Boolean);
    const isBare = !hasText && !args.has('-f --file --makefile -n --dry-run');
    if (isBare && plans(cx).has(here.cwd)) buildTargets(here, '.', goalsOf(args));
    else runMake(args, cx);
    if (isBare) makeUnread(here, goalsOf(args));
  },
  given: {
    Makefile: 'PREFIX = dist\nall:\n\ttouch built\ninstall: all\n\ttouch $(PREFIX)/tool\n',
    'sub/Makefile': 'all:\n\ttouch inner\n',
  },
  examples: [
    { run: 'make', finds: ['write built'] },
    { run: 'make -j 4 install', finds: ['write built', 'write dist/tool'] },
    { run: 'make install PREFIX=$HOME/bin', finds: ['set PREFIX', 'write built', 'write ~/bin/tool'], asks: true },
    { run: 'make -n install PREFIX=$HOME/bin' },
    { run: 'make -q install' },
    { run: 'make -t install', finds: ['write all', 'write install'] },
    { run: 'make -C sub', finds: ['write sub/inner'] },
    { run: 'make -f sub/Makefile', finds: ['write inner'] },
    { run: `printf 'a:;touch b' | make -f -`, finds: ['write b'] },
    { run: `make --eval='extra:;touch b' extra`, finds: ['write b'] },
    {
      run: 'cd x && touch configure && make install',
      given: { 'x/': '' },
      finds: ['write x/configure', 'write /usr/local/', 'unknown ABSENT'],
      asks: true,
    },
    { run: 'make --version' },
    { run: 'make missing', finds: ['unknown ABSENT'] },
    { run: 'make -f missing.mk', finds: ['unknown ABSENT'] },
    { run: 'make -C ..', finds: ['unknown ABSENT'] },
  ],
});

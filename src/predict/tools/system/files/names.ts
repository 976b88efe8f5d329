import { dirname as parentOf, relative } from 'node:path';
import { carries, derived, isKnown, PLAIN, plainFrom } from '../../../holes.ts';
import { findProgram } from '../../../programs.ts';
import { defineTool } from '../../define.ts';
import { coreutils } from '../manuals.ts';
import { below, isWorkspace, lastName } from '../paths.ts';
import { isNames, joinLines } from '../streams.ts';

export const basename = defineTool({
  names: 'basename',
  docs: coreutils('basename'),
  values: '-s --suffix',
  expand(args, cx) {
    const isMany = args.has('-a --multiple -s --suffix');
    const suffix = isMany ? args.value('-s --suffix') : args.operands[1];
    const names = (isMany ? args.operands : args.operands.slice(0, 1)).map(lastName);
    const bare = (name: string): string =>
      suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
    cx.print(joinLines(names.map(bare)));
  },
  examples: [
    { run: 'touch "$(basename src/a.c .c).o"', finds: ['write a.o'] },
    { run: 'touch "out/$(basename "$UNSET")"', finds: ['unknown SHELL_STATE', 'write out/**'] },
  ],
});

export const dirname = defineTool({
  names: 'dirname',
  docs: coreutils('dirname'),
  expand({ operands }, cx) {
    // A hole in the last part may hold slashes of its own.
    const parent = (path: string): string => {
      const name = path.slice(path.lastIndexOf('/') + 1);
      if (carries(name, 'opaque', 'unseen')) return path;
      return isKnown(name.slice(0, 1)) || path.includes('/') ? parentOf(path) : plainFrom(name);
    };
    cx.print(joinLines(operands.map(parent)));
  },
  examples: [{ run: 'touch "$(dirname src/lib/a.c)/b"', finds: ['write src/lib/b'] }],
});

export const realpath = defineTool({
  names: 'realpath grealpath readlink greadlink',
  docs: coreutils('realpath'),
  values: '--relative-to --relative-base',
  expand(args, cx) {
    const base = args.value('--relative-to');
    const resolved = (path: string): string => {
      const full = args.program.endsWith('realpath') && args.has('-s --no-symlinks') ? cx.path(path) : cx.real(path);
      if (base === undefined) return full;
      return isKnown(full + base) ? relative(cx.real(base), full) || '.' : derived(full, base);
    };
    cx.print(joinLines(args.operands.map(resolved)));
  },
  given: { link: '-> src', 'src/': '' },
  examples: [
    { run: 'touch "$(readlink -f link)/a"', finds: ['write src/a'] },
    { run: 'touch "out/$(realpath --relative-to=. link)"', finds: ['write out/src'] },
  ],
});

export const which = defineTool({
  names: 'which',
  docs: 'https://manpages.debian.org/which',
  expand({ operands }, cx) {
    // The shell's PATH may hold more than ours, so a program that is not found is still followed by its name.
    if (cx.frame.stdout.captured) cx.print(joinLines(operands.map((name) => findProgram(cx, name) ?? name)));
  },
  output: 'none',
  examples: [{ run: '"$(which touch)" a', finds: ['write a'] }],
});

export const ls = defineTool({
  names: 'ls gls dir eza exa',
  docs: coreutils('ls'),
  values: '-I --ignore --hide --sort --time-style --format',
  output: 'plain',
  expand(args, cx) {
    if (!cx.frame.stdout.captured) return;
    const isPlainListing = /^(-[1aA]+ ?)*(\.\/?)?$/.test(args.words.join(' '));
    if (isPlainListing && isWorkspace(cx, '.')) {
      // Entries are named so that `xargs rm` can tell all from some. The hole stands for the rest.
      const named = [...(args.has('-a -A') ? cx.glob('.*') : []), ...cx.glob('*')].filter(isNames);
      cx.print(joinLines([...named, PLAIN]));
      return;
    }
    if (args.operands.length === 0) return;
    const isListed = (path: string): boolean => !args.has('-d --directory') && cx.kind(path) === 'directory';
    const entries = (path: string): string => (args.has('-R --recursive') ? below(path, PLAIN) : PLAIN);
    cx.print(joinLines(args.operands.map((path) => (isListed(path) ? entries(path) : path))));
  },
  given: { 'logs/a.log': '', '.env': '' },
  examples: [
    { run: 'ls -la .env ~/.ssh' },
    { run: 'ls -t logs/*.log | xargs touch', finds: ['write logs/a.log'] },
    { run: 'for name in $(ls logs); do touch "out/$name"; done', finds: ['write out/**'] },
  ],
});

export const tree = defineTool({
  names: 'tree',
  docs: 'https://manpages.debian.org/tree',
  values: '-L -P -I -H -T --filelimit --charset',
  writes: '-o',
  output: 'plain',
  examples: [{ run: 'tree -L 2 -I node_modules' }, { run: 'tree -o layout.txt', finds: ['write layout.txt'] }],
});

import type { Context } from '../../../context.ts';
import { OPAQUE } from '../../../holes.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { pathBelow } from '../paths.ts';
import type { Dialect } from '../regexp.ts';
import { runSearch, type Search } from './matching.ts';

const SHARED = '-e --regexp -f --file -m --max-count -A --after-context -B --before-context -C';

function basics(args: Arguments, names: string): Pick<Search, 'patterns' | 'paths' | 'prints'> {
  const given = [...args.values('-e --regexp'), ...args.values('-f --file').map(() => OPAQUE)];
  const hasPattern = given.length === 0 && !args.has('--files');
  const patterns = (hasPattern ? args.operands.slice(0, 1) : given).flatMap((pattern) => pattern.split('\n'));
  const isQuiet = args.has('-q --quiet --silent -c --count --count-matches');
  const listsNames = args.has(`-l --files-with-matches --files-without-match ${names}`);
  return {
    patterns,
    paths: args.operands.slice(Number(hasPattern)),
    prints: isQuiet ? 'nothing' : listsNames ? 'names' : 'lines',
  };
}

function dialectOf(args: Arguments): Dialect {
  if (args.has('-F --fixed-strings') || args.program.endsWith('fgrep')) return 'fixed';
  const isBasic = /^[gz]?grep$/.test(args.program) && !args.has('-E --extended-regexp -P --perl-regexp');
  return isBasic ? 'basic' : 'extended';
}

export const grep = defineTool({
  names: 'grep egrep fgrep ggrep zgrep zegrep zfgrep',
  docs: 'https://www.gnu.org/software/grep/manual/grep.html',
  values: `${SHARED} -d --directories -D --devices --include --exclude --exclude-dir --exclude-from --label`,
  output: 'none',
  expand(args, cx) {
    const found = basics(args, '-L');
    const isRecursive =
      args.has('-r -R --recursive --dereference-recursive') || args.value('-d --directories') === 'recurse';
    const paths = isRecursive && found.paths.length === 0 ? ['.'] : found.paths;
    const [include, exclude] = [args.values('--include'), args.values('--exclude')];
    runSearch(
      cx,
      { ...found, paths, dialect: dialectOf(args), isRecursive, seesDotFiles: true, include, exclude },
      args,
    );
  },
  given: { '.env': '# a TODO\nAPI_KEY=placeholder\n', 'src/a.ts': '', list: 'a.o\nb.c\n' },
  examples: [
    { run: 'grep -n .env src/a.ts' },
    { run: 'grep -rn TODO .' },
    { run: 'grep -rn API_KEY src' },
    { run: `grep -rn API_KEY --include='*.ts' .` },
    { run: 'grep -rl API_KEY .' },
    { run: `grep -ri 'other\\|api_key'`, finds: ['read .env'], asks: true },
    { run: 'grep -e KEY .env', finds: ['read .env'], asks: true },
    { run: 'grep -q KEY .env', finds: ['read .env'] },
    { run: `grep -o '^[A-Z_]*=' .env`, finds: ['read .env'] },
    { run: 'env | grep PATH', env: { API_TOKEN: 'placeholder' }, finds: ['read API_TOKEN'] },
    { run: 'env | grep -i token', env: { API_TOKEN: 'placeholder' }, finds: ['read API_TOKEN'], asks: true },
    { run: 'env | grep holder', env: { API_TOKEN: 'placeholder' }, finds: ['read API_TOKEN'], asks: true },
    { run: `grep '\\.o$' list | xargs touch`, finds: ['write a.o'] },
    { run: 'grep -rn x src | cut -d: -f1 | sort -u | xargs touch', finds: ['write src/**'] },
    { run: `grep -rn x src | awk -F: '{print $1}' | xargs touch`, finds: ['write **'] },
    { run: `grep -rl x --include='*.ts' src | xargs touch`, finds: ['write src/**/*.ts'] },
    { run: `echo ${'a'.repeat(60)} | grep -E '(a+)+b' | wc -l` },
  ],
});

function runPreprocessors(cx: Context, args: Arguments, paths: readonly string[]): void {
  for (const program of args.values('--hostname-bin')) cx.run([program]);
  for (const program of args.values('--pre')) {
    for (const path of paths) cx.run([program, cx.isFile(path) ? path : pathBelow(path)]);
  }
  for (const pager of args.values('--pager')) cx.shell(pager);
}

export const rg = defineTool({
  names: 'rg ag ack',
  docs: 'https://github.com/BurntSushi/ripgrep/blob/master/GUIDE.md',
  values: `${SHARED} --context -g --glob --iglob -t --type -T --type-not --type-add -r --replace -j --threads -E --encoding
    -M --max-columns -d --max-depth --max-filesize --color --colors --sort --sortr --engine --ignore-file --pre --pre-glob
    --hostname-bin --pager -G --ignore --ignore-dir`,
  output: 'none',
  expand(args, cx) {
    const found = basics(args, '--files');
    const paths = found.paths.length === 0 && cx.stdin === '' ? ['.'] : found.paths;
    const globs = args.values('-g --glob --iglob').map((glob) => glob.replace(/^(!?).*\//, '$1'));
    const include = globs.filter((glob) => !glob.startsWith('!'));
    const exclude = args.values('-g --glob --iglob').flatMap((glob) => /^!(?:\*\*\/)?([^/]+)$/.exec(glob)?.[1] ?? []);
    const unrestricted = args.options.filter(({ name }) => name === '-u').length;
    // A glob that names a dot file overrides the rule that hides it.
    const isUnhidden = args.has('--hidden -.') || unrestricted > 1 || include.length > 0;
    const seesDotFiles = isUnhidden && !args.has('-t --type');
    runPreprocessors(cx, args, paths);
    runSearch(
      cx,
      { ...found, paths, dialect: dialectOf(args), isRecursive: true, seesDotFiles, include, exclude },
      args,
    );
  },
  given: { '.env': 'API_KEY=placeholder\n', 'src/a.ts': '', 'pre.sh': '#!/bin/sh\ntouch seen\n' },
  examples: [
    { run: 'rg -n API_KEY' },
    { run: `rg -g '*.ts' API_KEY` },
    { run: `rg --hidden -g '!.env' API_KEY` },
    { run: `rg --hidden -g '!node_modules/**' API_KEY`, finds: ['read .env'], asks: true },
    { run: 'rg KEY .env', finds: ['read .env'], asks: true },
    { run: 'rg --files src | xargs touch', finds: ['write src/**'] },
    { run: 'rg --pre ./pre.sh x src', finds: ['write seen'] },
  ],
});

import { readSource } from '../../sources.ts';
import { defineTool } from '../define.ts';
import { namedAfter, onlyDescribesItself, produce } from './toolchain.ts';

const flex = defineTool({
  names: 'flex lex',
  docs: 'https://westes.github.io/flex/manual/Scanner-Options.html',
  values: '-o --outfile -P --prefix -S --skel',
  attached: '-C',
  writes: '--header-file --tables-file',
  expand(args, cx) {
    if (onlyDescribesItself(args) || args.has('-V -h')) return;
    const text = args.operands.map((input) => readSource(cx, input)?.text ?? '').join('\n');
    const option = (name: string): string | undefined =>
      new RegExp(`^%option\\b.*\\b${name} *= *"([^"]+)"`, 'm').exec(text)?.[1];
    const prefix = args.value('-P --prefix') ?? option('prefix') ?? 'yy';
    const scanner =
      args.value('-o --outfile') ?? option('outfile') ?? `lex.${prefix}.${args.has('-+ --c++') ? 'cc' : 'c'}`;
    produce(cx, args.has('-t --stdout') ? undefined : scanner, option('header-file'));
  },
  examples: [
    { run: 'flex scan.l', finds: ['write lex.yy.c'] },
    { run: 'flex -oscan.c --header-file=scan.h scan.l', finds: ['write scan.c', 'write scan.h'] },
    { run: 'flex scan.l', given: { 'scan.l': '%option noyywrap outfile="s.c"\n%%\n' }, finds: ['write s.c'] },
    { run: 'flex -t scan.l' },
  ],
});

const bison = defineTool({
  names: 'bison yacc byacc',
  docs: 'https://www.gnu.org/software/bison/manual/html_node/Output-Files.html',
  values: '-o --output -b --file-prefix -p --name-prefix -D --define -S --skeleton -L --language -r --report',
  attached: '-W -H',
  output: 'none',
  expand(args, cx) {
    const [grammar] = args.operands;
    if (grammar === undefined || onlyDescribesItself(args)) return;
    const isYacc = args.program !== 'bison' || args.has('-y --yacc');
    const prefix = args.value('-b --file-prefix') ?? (isYacc ? 'y' : namedAfter(grammar, ''));
    const extension = (isYacc ? undefined : /\.y(\w*)$/.exec(grammar)?.[1])?.replaceAll('y', 'c') ?? '';
    const parser = args.value('-o --output') ?? `${prefix}.tab.c${extension}`;
    const header = args.value('--defines --header -H') || parser.replace(/\.c\w*$/, (end) => end.replaceAll('c', 'h'));
    produce(cx, parser);
    if (args.has('-d --defines --header -H')) produce(cx, header);
    if (args.has('-v --verbose -r --report')) produce(cx, parser.replace(/(\.tab)?\.\w+$/, '.output'));
  },
  examples: [
    { run: 'bison -d src/parse.y', finds: ['write parse.tab.c', 'write parse.tab.h'] },
    { run: 'bison -dv -o p.cc parse.yy', finds: ['write p.cc', 'write p.hh', 'write p.output'] },
    { run: 'yacc parse.y', finds: ['write y.tab.c'] },
  ],
});

const m4 = defineTool({
  names: 'm4 gm4',
  docs: 'https://www.gnu.org/software/m4/manual/html_node/Invoking-m4.html',
  values: '-D --define -U --undefine -I --include -R --reload-state -t --trace',
  writes: '-F --freeze-state',
  operands: 'read',
  expand({ operands }, cx) {
    const texts = [cx.stdin, ...operands.map((input) => readSource(cx, input)?.text ?? '')];
    if (texts.some((text) => /syscmd|\binclude\(/.test(text)))
      cx.unknown('PROJECT_CODE', 'm4 macros that may run commands');
  },
  examples: [
    { run: 'm4 -DNAME=x page.m4', given: { 'page.m4': 'NAME\n' } },
    { run: 'm4 page.m4', given: { 'page.m4': 'esyscmd(date)\n' }, finds: ['unknown PROJECT_CODE'] },
  ],
});

const msgfmt = defineTool({
  names: 'msgfmt gmsgfmt',
  docs: 'https://www.gnu.org/software/gettext/manual/html_node/msgfmt-Invocation.html',
  values: '-o --output-file -D --directory -d -l --locale -r --resource --template',
  output: 'plain',
  expand(args, cx) {
    const output = args.value('-o --output-file');
    const directory = args.value('-d');
    if (output === undefined && directory !== undefined) cx.write(directory, { tree: true });
    else if (output !== undefined || args.operands.length > 0) produce(cx, output ?? 'messages.mo');
  },
  examples: [
    { run: 'msgfmt -c -o de.gmo de.po', finds: ['write de.gmo'] },
    { run: 'msgfmt de.po', finds: ['write messages.mo'] },
    { run: 'msgfmt --statistics -o /dev/null de.po' },
  ],
});

export const generators = [flex, bison, m4, msgfmt];

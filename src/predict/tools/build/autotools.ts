import { outlineOfConfigure } from '../../autoconf/configure.ts';
import type { Context } from '../../context.ts';
import { lineFinder } from '../../lines.ts';
import { readSource, reportAbsent, type SourceFile } from '../../sources.ts';
import { type Arguments, namesIn } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { onlyDescribesItself, produce } from './toolchain.ts';

/** configure.ac, without its comments. */
type Input = SourceFile;
type Generator = (cx: Context, input: Input, args: Arguments) => void;

/** The words in the first argument of each call of these macros. */
function argumentsOf({ text }: Input, macros: string): string[] {
  const calls = text.matchAll(new RegExp(`\\b(?:${macros})\\(\\s*\\[?([^\\],)(]*)`, 'g'));
  return [...calls].flatMap(([, list]) => namesIn(list)).filter((word) => !/[$\\]/.test(word));
}

const uses = ({ text }: Input, macros: string): boolean => new RegExp(`\\b(${macros})\\b`).test(text);
const auxiliary = (input: Input): string => argumentsOf(input, 'AC_CONFIG_AUX_DIR')[0] ?? '.';
const templateOf = (entry: string): string => entry.split(':')[1] ?? `${entry}.in`;

/** Every one of these tools runs m4 over the input, which runs its `m4_esyscmd` calls. */
function expandMacros(cx: Context, { path, text }: Input): void {
  const lineOf = lineFinder(text);
  for (const { 1: command = '', index } of text.matchAll(/\b(?:m4_)?e?syscmd(?:_s)?\(\s*\[([^\]]{0,2000})\]/g)) {
    cx.at({ source: path, line: lineOf(index), text: command, mechanism: 'build-file' }).shell(command);
  }
  cx.write('autom4te.cache', { tree: true });
}

const aclocal: Generator = (cx, input, args) => {
  cx.write(args.value('--output') ?? 'aclocal.m4');
  const [directory] = [...args.values('-I'), ...argumentsOf(input, 'AC_CONFIG_MACRO_DIRS?')];
  if (directory && args.has('--install')) cx.write(`${directory}/*.m4`);
};

/** A script that is not there yet is outlined from its input, so that the same command can go on to run it. */
const autoconf: Generator = (cx, input, args) => {
  const output = args.value('-o --output') ?? 'configure';
  const lists = {
    files: argumentsOf(input, 'AC_CONFIG_FILES|AC_OUTPUT'),
    headers: argumentsOf(input, 'A[CM]_CONFIG_HEADERS?'),
    commands: [
      ...(uses(input, 'AM_INIT_AUTOMAKE') ? ['depfiles'] : []),
      ...(uses(input, 'LT_INIT|A[CM]_PROG_LIBTOOL') ? ['libtool'] : []),
    ],
  };
  if (output === '-' || cx.kind(output)) produce(cx, output);
  else cx.write(output, { content: outlineOfConfigure(lists, input.text) });
};

const autoheader: Generator = (cx, input) =>
  produce(cx, ...argumentsOf(input, 'A[CM]_CONFIG_HEADERS?').slice(0, 1).map(templateOf));

const automake: Generator = (cx, input, args) => {
  const templates = argumentsOf(input, 'AC_CONFIG_FILES|AC_OUTPUT').map(templateOf);
  produce(cx, ...templates.filter((path) => cx.isFile(path.replace(/\.in$/, '.am'))));
  if (!args.has('-a --add-missing -i --install')) return;
  const scripts = [
    'install-sh missing',
    uses(input, 'AC_PROG_CC|AC_PROG_CXX|LT_INIT') ? 'compile depcomp' : '',
    uses(input, 'AC_CANONICAL_\\w+|LT_INIT|A[CM]_PROG_LIBTOOL') ? 'config.guess config.sub' : '',
    uses(input, 'AM_PROG_AR') ? 'ar-lib' : '',
    templates.some((path) => /^TESTS\b/m.test(readSource(cx, path.replace(/\.in$/, '.am'))?.text ?? ''))
      ? 'test-driver'
      : '',
  ];
  produce(cx, ...scripts.flatMap(namesIn).map((name) => `${auxiliary(input)}/${name}`));
  if (!/\bforeign\b/.test(input.text) && !args.has('--foreign')) cx.write('INSTALL');
};

const libtoolize: Generator = (cx, input) => {
  cx.write(`${auxiliary(input)}/ltmain.sh`);
  for (const directory of argumentsOf(input, 'AC_CONFIG_MACRO_DIRS?').slice(0, 1)) cx.write(`${directory}/*.m4`);
};

const autoreconf: Generator = (cx, input, args) => {
  if (args.has('-i --install') && uses(input, 'LT_INIT|A[CM]_PROG_LIBTOOL')) libtoolize(cx, input, args);
  if (args.has('-i --install') && uses(input, 'AM_GNU_GETTEXT_VERSION')) cx.write('po', { tree: true });
  for (const step of [aclocal, autoconf, autoheader]) step(cx, input, args);
  if (uses(input, 'AM_INIT_AUTOMAKE')) automake(cx, input, args);
  for (const directory of args.has('--no-recursive') ? [] : argumentsOf(input, 'AC_CONFIG_SUBDIRS')) {
    if (!/^[./]/.test(directory)) generate(autoreconf, args, cx.in(directory));
  }
};

function generate(generator: Generator, args: Arguments, cx: Context): void {
  cx.analysis.budget.spend();
  const file = readSource(cx, 'configure.ac') ?? readSource(cx, 'configure.in');
  if (!file) {
    reportAbsent(cx, 'configure.ac');
    return;
  }
  const input = { path: file.path, text: file.text.replace(/(\bdnl\b|^[ \t]*#).*/gm, '') };
  if (generator !== libtoolize) expandMacros(cx, input);
  generator(cx, input, args);
}

const CONFIGURE_AC = `AC_INIT([x], m4_esyscmd([touch asked]))
AC_CONFIG_AUX_DIR([aux])
AM_INIT_AUTOMAKE([foreign])
dnl LT_INIT
AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile x.pc])
`;
const EXPANDED = ['set LC_ALL', 'write asked', 'write autom4te.cache/'];
const RECONFIGURED = [...EXPANDED, 'write aclocal.m4', 'write configure', 'write config.h.in', 'write Makefile.in'];
const GENERATORS = new Map(
  Object.entries({ aclocal, autoconf, autoheader, automake, libtoolize, glibtoolize: libtoolize, autoreconf }),
);

export const autotools = defineTool({
  names: 'autoreconf aclocal autoconf autoheader automake libtoolize glibtoolize',
  pattern: /^(aclocal|automake)-[\d.]+$/,
  docs: 'https://www.gnu.org/software/autoconf/manual/autoconf.html#autoreconf-Invocation',
  values: '-I --include -B -W --warnings -o --output',
  output: 'plain',
  sets: 'LC_ALL=C',
  expand(args, cx) {
    const generator = GENERATORS.get(args.program.replace(/-.*/, ''));
    if (!generator || onlyDescribesItself(args) || args.has('-n --dry-run --print-ac-dir --print-libdir')) return;
    if (generator !== libtoolize) cx.exec('autom4te');
    const directories = generator === autoreconf && args.operands.length > 0 ? args.operands : ['.'];
    for (const directory of directories) generate(generator, args, cx.in(directory.replace(/configure\.\w+$/, '.')));
  },
  given: { 'configure.ac': CONFIGURE_AC, 'Makefile.am': '' },
  examples: [
    { run: 'autoreconf', finds: RECONFIGURED },
    { run: 'autoreconf -fi .', finds: [...RECONFIGURED, 'write aux/install-sh', 'write aux/missing'] },
    {
      run: 'autoreconf && ./configure && make install',
      finds: [
        ...RECONFIGURED,
        ...[
          'config.log',
          'config.status',
          'Makefile',
          'x.pc',
          'config.h',
          'stamp-h*',
          '**/.deps/**',
          '/usr/local/',
        ].map((path) => `write ${path}`),
        'unknown PROJECT_CODE',
        'unknown NOT_ON_DISK',
      ],
      asks: true,
    },
    {
      run: 'autoconf; make check',
      given: { 'Makefile.am': 'SUBDIRS = . src\nTESTS = t\n', 'src/Makefile.am': 'bin_PROGRAMS = \\\n app\n' },
      finds: [
        ...EXPANDED,
        ...['configure', '**/*.log', '**/*.trs', 'src/app', 'src/**/*.o'].map((path) => `write ${path}`),
        'unknown ABSENT',
      ],
    },
    { run: 'autoconf', finds: [...EXPANDED, 'write configure'] },
    { run: 'libtoolize --copy', finds: ['write aux/ltmain.sh'] },
    { run: 'automake-1.16 --version' },
  ],
});

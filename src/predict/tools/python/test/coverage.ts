import type { Config } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { PLAIN } from '../../../holes.ts';
import { splitWords } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { firstOf, pyproject, settingsIn } from '../settings.ts';

const REPORTS: Readonly<Record<string, string>> = {
  html: 'htmlcov',
  xml: 'coverage.xml',
  json: 'coverage.json',
  lcov: 'coverage.lcov',
};

function setting(cx: Context, section: string, key: string, file = '.coveragerc'): Config {
  const shared = ['setup.cfg', 'tox.ini'].map((name) => settingsIn(cx, name).get(`coverage:${section}`, key));
  return firstOf(
    settingsIn(cx, file).get(section, key),
    ...shared,
    pyproject(cx).get('tool', 'coverage', section, key),
  );
}

const dataFile = (cx: Context, file: string | undefined): string =>
  cx.env('COVERAGE_FILE') ?? setting(cx, 'run', 'data_file', file).string ?? '.coverage';

export const recordCoverage = (cx: Context, file: string | undefined): void => cx.write(dataFile(cx, file));

/** Reports on the terminal write nothing. */
export function writeReport(cx: Context, kind: string, path: string | undefined, file: string | undefined): void {
  if (!Object.hasOwn(REPORTS, kind) || path === '-') return;
  const configured = setting(cx, kind, kind === 'html' ? 'directory' : 'output', file).string;
  cx.write(path ?? configured ?? REPORTS[kind] ?? '', { tree: kind === 'html' });
}

export const coverage = defineTool({
  names: 'coverage coverage3 python3-coverage',
  docs: 'https://coverage.readthedocs.io/en/latest/cmd.html',
  values: '--rcfile --data-file --include --omit --source --context --concurrency --debug',
  commands: {
    run: {
      stopsAtOperand: true,
      expand(args, cx) {
        const file = args.value('--rcfile');
        const typed = [...(args.has('-m --module') ? ['-m'] : []), ...args.operands];
        cx.run([
          'python3',
          ...(typed.length > 0 ? typed : splitWords(setting(cx, 'run', 'command_line', file).string ?? '-V')),
        ]);
        cx.write((args.value('--data-file') ?? dataFile(cx, file)) + (args.has('-p --parallel-mode') ? '.*' : ''));
      },
    },
    'html xml json lcov': {
      values: '-d --directory -o --fail-under --title',
      expand: (args, cx) =>
        writeReport(cx, args.program.replace(/.* /, ''), args.value('-d --directory -o'), args.value('--rcfile')),
    },
    annotate: {
      values: '-d --directory',
      expand: (args, cx) => cx.write(`${args.value('-d --directory') ?? PLAIN}/*,cover`),
    },
    combine: { expand: (args, cx) => recordCoverage(cx, args.value('--rcfile')) },
    erase: { expand: (args, cx) => cx.remove(dataFile(cx, args.value('--rcfile'))) },
  },
  given: { 'setup.cfg': '[coverage:html]\ndirectory = out/cov\n' },
  examples: [
    { run: 'coverage run -m zipfile -c a.zip src', finds: ['write .coverage', 'write a.zip'] },
    { run: 'coverage html; coverage xml', finds: ['write coverage.xml', 'write out/cov/'] },
    { run: 'coverage annotate -d notes', finds: ['write notes/*,cover'] },
    { run: 'coverage report -m' },
  ],
});

import { runJavaScript } from '../../../code/javascript/index.ts';
import type { Context } from '../../../context.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { unmodelled } from '../options.ts';
import { openProject, type Project } from '../project.ts';

/** Whether one of Istanbul's reporters writes files, rather than printing. */
export const writesReport = (reporter: string): boolean => !/^(text(-summary|-lcov)?|teamcity|none)$/.test(reporter);

const REPORTS = {
  option: '-o --report-dir --reports-dir',
  key: 'report-dir reports-dir reportDir reportsDir',
  fallback: 'coverage',
};
const TEMP = { option: '-t --temp-dir --temp-directory', key: 'temp-dir temp-directory tempDir tempDirectory' };

function open(args: Arguments, cx: Context): Project {
  const isC8 = args.program.startsWith('c8');
  return openProject(cx, args, {
    files: isC8 ? '.c8rc .c8rc.json .nycrc .nycrc.json' : '.nycrc .nycrc.* nyc.config.*',
    key: isC8 ? 'c8' : 'nyc',
    option: '--nycrc-path --config',
    climbs: true,
    rooted: !isC8,
    modules: { option: '--require', key: 'require' },
  });
}

function report(project: Project): void {
  if (project.texts({ option: '-r --reporter', key: 'reporter' }).some(writesReport)) project.write(REPORTS);
}

export const nyc = defineTool({
  names: 'nyc c8',
  docs: 'https://github.com/istanbuljs/nyc',
  values: `${REPORTS.option} ${TEMP.option} -r --reporter -x --exclude -n --include -e --extension -i --require --lines
    --branches --functions --statements --nycrc-path --config --cwd --src --cache-dir`,
  stopsAtOperand: true,
  commands: {
    report: { expand: (args, cx) => report(open(args, cx)) },
    'check-coverage': {},
    merge: { expand: ({ operands }, cx) => cx.write(operands[1] ?? 'coverage.json') },
    instrument: {
      expand(args, cx) {
        const target = args.operands[args.has('--in-place') ? 0 : 1];
        if (target) cx.write(target, { tree: !cx.isFile(target) });
      },
    },
  },
  expand(args, cx) {
    const project = open(args, cx);
    project.write({ ...TEMP, fallback: args.program === 'c8' ? `${project.text(REPORTS)}/tmp` : '.nyc_output' });
    cx.run(args.operands);
    if (!args.has('-s --silent')) report(project);
  },
  examples: [
    { run: 'nyc --lines 100 --check-coverage --reporter=text touch a', finds: ['write .nyc_output/', 'write a'] },
    { run: 'c8 --100 -r html -o out touch -c a', given: { a: '' }, finds: ['write out/tmp/', 'write out/', 'write a'] },
    { run: 'nyc report', given: { '.nycrc': { reporter: ['lcov'], 'report-dir': 'out' } }, finds: ['write out/'] },
    { run: 'nyc report --reporter=text-lcov' },
    { run: 'c8 check-coverage --lines 90' },
  ],
});

export const istanbul = defineTool({
  names: 'istanbul',
  docs: 'https://github.com/gotwarlost/istanbul#the-command-line',
  values: '--dir --report -x -i --root --config --print',
  commands: {
    'cover test': {
      expand(args, cx) {
        const [script, ...words] = args.operands;
        cx.write(args.value('--dir') ?? 'coverage', { tree: true });
        if (script && /\.[cm]?js$/.test(script)) runJavaScript(cx, [script], { args: words });
        else cx.run(args.operands);
      },
    },
    report: { expand: (args, cx) => cx.write(args.value('--dir') ?? 'coverage', { tree: true }) },
    'check-coverage': {},
  },
  expand: unmodelled,
  examples: [{ run: 'istanbul cover touch --report lcovonly -- a', finds: ['write coverage/', 'write a'] }],
});

const UPLOAD_HOSTS: Readonly<Record<string, string>> = {
  codecov: 'codecov.io',
  coveralls: 'coveralls.io',
  'codacy-coverage': 'api.codacy.com',
  'codeclimate-test-reporter': 'codeclimate.com',
};

export const uploaders = defineTool({
  names: Object.keys(UPLOAD_HOSTS).join(' '),
  packages: 'coveralls-next',
  docs: 'https://docs.codecov.com/docs/codecov-uploader',
  values: '-u --url -f --file -t --token',
  expand(args, cx) {
    if (args.has('--dry-run --dump')) return;
    cx.connect(args.value('-u --url') ?? UPLOAD_HOSTS[args.program] ?? '', { note: 'uploads coverage' });
  },
  examples: [{ run: 'coveralls', finds: ['connect coveralls.io'], asks: true }, { run: 'codecov --dry-run' }],
});

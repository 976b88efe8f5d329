import type { Context } from '../../context.ts';
import { derived } from '../../holes.ts';
import { readCode, vetCode } from '../../sources.ts';
import { applyRule } from '../apply.ts';
import { Arguments } from '../arguments.ts';
import { defineTool, type Rule } from '../define.ts';
import { createEnvironment } from './environment.ts';
import { pip } from './pip.ts';

const MODULES: Readonly<Record<string, Rule>> = {
  pip,
  venv: {
    values: '--prompt',
    expand({ operands }, cx) {
      for (const directory of operands) createEnvironment(cx, directory);
    },
  },
  'http.server': {
    values: '-b --bind -d --directory',
    expand: (args, cx) => cx.listen(`${args.value('-b --bind') ?? '*'}:${args.operands[0] ?? 8000}`),
  },
};

function runProjectCode(cx: Context, name: string): void {
  cx.unknown('PROJECT_CODE', name);
  cx.print(derived(cx.stdin));
}

/** What setuptools writes for the commands that a setup.py is given. */
function setupCommands(words: readonly string[], cx: Context): void {
  if (words.some((word) => /^(build|bdist|install)/.test(word))) cx.write('build', { tree: true });
  if (words.some((word) => /^[sb]dist/.test(word))) cx.write('dist', { tree: true });
  if (words.includes('--inplace')) cx.write('**/*.so');
}

export const python = defineTool({
  names: 'python python3',
  pattern: /^(python|pypy)[\d.]*$/,
  docs: 'https://docs.python.org/3/using/cmdline.html',
  output: 'none',
  expand({ program, words }, cx) {
    // `-c` and `-m` end the options, like a script's name.
    const end = words.findIndex((word) => /^-[bBdEiIOPqsSuv]*[cm]/.test(word));
    const args = new Arguments(program, words, { values: '-W -X -c -m', stopsAtOperand: true });
    const [code, module] = [args.values('-c')[0], args.values('-m')[0]];
    const [script = '-'] = args.operands;
    if (module !== undefined) {
      const rest = words.slice(end + (/m$/.test(words[end] ?? '') && !words[end]?.endsWith(module) ? 2 : 1));
      if (Object.hasOwn(MODULES, module)) applyRule(MODULES[module] as Rule, [module, ...rest], cx);
      else runProjectCode(cx, module);
    } else if (code === undefined && args.has('-V --version -h --help')) return;
    else if (code !== undefined || script === '-') {
      vetCode(cx, code ?? cx.stdin, program);
      runProjectCode(cx, 'inline Python');
    } else if (readCode(cx, script).length > 0) {
      runProjectCode(cx, cx.short(script));
      if (/(^|\/)setup\.py$/.test(script)) setupCommands(args.operands.slice(1), cx);
    }
  },
  examples: [
    { run: 'python3 -u job.py', given: { 'job.py': '' }, finds: ['unknown PROJECT_CODE'] },
    { run: 'python3 --version' },
    { run: 'python3 -m http.server -b 127.0.0.1', finds: ['listen 127.0.0.1:8000'] },
    {
      run: 'python3 < /dev/tcp/localhost/80',
      finds: ['connect localhost:80', 'unknown DOWNLOADED_CODE', 'unknown PROJECT_CODE'],
      asks: true,
    },
    {
      run: 'python3 -m venv .venv && . .venv/bin/activate && pip install --only-binary :all: a',
      finds: ['write .venv/', 'set VIRTUAL_ENV', 'connect pypi.org', 'write .venv/lib/python*/site-packages'],
    },
  ],
});

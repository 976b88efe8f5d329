import { dirname } from 'node:path';
import type { Context } from '../../context.ts';
import { findProgram } from '../../programs.ts';

/** A Python installation or virtual environment. */
export interface Environment {
  readonly prefix: string;
  /** Where its packages are. It has a `*` for the version until the environment exists. */
  readonly site: string;
}

export function environmentAt(cx: Context, prefix: string): Environment {
  const [site = 'lib/python*/site-packages'] = cx.in(prefix).glob('lib/python*/site-packages');
  return { prefix: cx.path(prefix), site: cx.path(prefix, site) };
}

/** The environment of the running `python` or `pip`, or of the program given. */
export function currentEnvironment(cx: Context, program = cx.frame.program ?? findProgram(cx, 'python3')): Environment {
  if (program === undefined) return environmentAt(cx, cx.env('VIRTUAL_ENV') ?? '/usr/local');
  const prefix = dirname(dirname(program));
  // A version manager's shim stands for an installation that is chosen when it runs.
  if (program.includes('/shims/'))
    return { prefix: `${prefix}/versions/*`, site: `${prefix}/versions/*/lib/python*/site-packages` };
  return environmentAt(cx, prefix === '/usr' || prefix === '/' ? '/usr/local' : prefix);
}

export const normalized = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

/** The version of each installed distribution, by normalized name. */
export function installedIn(cx: Context, { site }: Environment): Map<string, string> {
  const found = site.includes('*') ? [] : cx.in(site).glob('*.{dist,egg}-info');
  return new Map(
    found
      .map((entry) => entry.replace(/\.\w+-info$/, '').split('-'))
      .map(([name = '', version = '']) => [normalized(name), version]),
  );
}

/** Makes a virtual environment, so that its programs and `activate` are known to later commands. */
export function createEnvironment(cx: Context, directory: string): void {
  const path = cx.path(directory);
  const isNew = !cx.isFile(`${path}/pyvenv.cfg`);
  cx.write(directory, { tree: true });
  if (!isNew) return;
  const { files } = cx.analysis;
  const activate = `export VIRTUAL_ENV='${path}' PATH='${path}/bin':"$PATH"\ndeactivate() { :; }\n`;
  files.write(cx.real(`${path}/bin/activate`), { text: activate, writtenBy: 'project' });
  for (const name of ['pyvenv.cfg', 'bin/python', 'bin/python3', 'bin/pip', 'bin/pip3'])
    files.write(cx.real(`${path}/${name}`), undefined);
}

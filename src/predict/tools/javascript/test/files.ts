import { dirname, relative } from 'node:path';
import { globMatcher, TooManyFiles } from '../../../../snapshot/glob.ts';
import { runJavaScript } from '../../../code/javascript/index.ts';
import type { Context } from '../../../context.ts';
import { isKnown } from '../../../holes.ts';

/** Reading more would be felt on every test run of a large project. */
export const MAX_TEST_FILES = 100;
export const SCRIPTS = '{js,cjs,mjs,jsx,ts,cts,mts,tsx}';

function search(cx: Context, pattern: string): string[] {
  try {
    return cx.glob(pattern);
  } catch (error) {
    if (!(error instanceof TooManyFiles)) throw error;
    cx.unknown('PROJECT_CODE', `test files, which were not found: ${error.message}`);
    return [];
  }
}

/** The absolute paths that match `patterns` and not `ignored`. A pattern that starts with `!` ignores too. */
export function findFiles(cx: Context, patterns: readonly string[], ignored: readonly string[] = []): string[] {
  const negated = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  const ignores = [...ignored, ...negated].filter(Boolean).map((pattern) => globMatcher(pattern, { dot: true }));
  const found = patterns.filter((pattern) => !pattern.startsWith('!')).flatMap((pattern) => search(cx, pattern));
  if (!patterns.every(isKnown)) cx.unknown('PROJECT_CODE', 'test files with computed names');
  return [...new Set(found.map((path) => cx.path(path)))].filter(
    (path) => !ignores.some((matches) => matches(relative(cx.cwd, path))),
  );
}

/** Patterns for words that may each be a file, a glob or a directory to search with `below`. */
export const expandDirectories = (cx: Context, words: readonly string[], below: string): string[] =>
  words.map((word) => (cx.kind(word) === 'directory' ? `${word.replace(/\/$/, '')}/${below}` : word));

/**
 * The files that a runner's filters select. A filter is text in the path, or for some runners a regular expression.
 * Only its literal parts are looked for, which can select too much but never too little, and takes linear time.
 */
export function selectFiles(paths: readonly string[], filters: readonly string[]): string[] {
  if (filters.length === 0 || filters.some((filter) => !isKnown(filter) || /[|?[{(]|\\\w|[^.]\*/.test(filter)))
    return [...paths];
  const wanted = filters.map((filter) =>
    filter
      .replace(/(:\d+)+$/, '')
      .toLowerCase()
      .split(/[.*+^$\\]+/),
  );
  return paths.filter((path) => wanted.some((parts) => parts.every((part) => path.toLowerCase().includes(part))));
}

/** Follows test files as code, up to the limit. */
export function runTests(cx: Context, paths: readonly string[]): void {
  const files = paths.filter((path) => /(?<!\.d)\.[cm]?[jt]sx?$/.test(path));
  if (files.length > 0) runJavaScript(cx, files.slice(0, MAX_TEST_FILES));
  else cx.unknown('PROJECT_CODE', 'tests, though no JavaScript test file was found');
  if (files.length > MAX_TEST_FILES) {
    cx.unknown(
      'PROJECT_CODE',
      `${files.length - MAX_TEST_FILES} test files after the first ${MAX_TEST_FILES}, not read`,
    );
  }
}

/** Updating snapshots rewrites those that are kept beside the tests. */
export function writeSnapshots(cx: Context, tests: readonly string[]): void {
  const directories = new Set(tests.map((path) => `${dirname(path)}/__snapshots__`));
  for (const directory of directories) if (cx.kind(directory)) cx.write(directory, { tree: true });
}

/** For examples: a test that shows in the result whether it was read. */
export const marking = (name: string): string => `require('node:fs').writeFileSync('${name}', '');`;

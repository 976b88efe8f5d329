import { relative } from 'node:path';
import { globMatcher, TooManyFiles } from '../../snapshot/glob.ts';
import type { Context } from '../context.ts';
import { isKnown } from '../holes.ts';

/** Reading more would be felt on every test run of a large project. */
export const MAX_TEST_FILES = 100;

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

/** The test files to read. It is reported when there is none, and when some are left out. */
export function testsToRead(cx: Context, files: readonly string[], language: string): string[] {
  const unread = files.length - MAX_TEST_FILES;
  if (files.length === 0) cx.unknown('PROJECT_CODE', `tests, though no ${language} test file was found`);
  if (unread > 0) cx.unknown('PROJECT_CODE', `${unread} test files after the first ${MAX_TEST_FILES}, not read`);
  return files.slice(0, MAX_TEST_FILES);
}

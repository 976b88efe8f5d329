import { relative } from 'node:path';
import { globMatcher, TooManyFiles } from '../../snapshot/glob.ts';
import type { Context } from '../context.ts';
import { isKnown } from '../holes.ts';

/** Reading more would be felt on every test run of a large project. */
export const MAX_TEST_FILES = 100;

/** Searching a file's text costs far less than following it. */
const MAX_SEARCHED = 3000;
const MAY_REACH_OUT =
  /child_process|execa|subprocess|os\.system|homedir|expanduser|Path\.home|\bHOME\b|\bfetch\(|urlopen|\b(axios|got|requests|httpx|https?|socket|net)\.(get|post|put|request|connect|create_connection)\(/;

/** Not all may be followed, so those that start programs, connect or name the home directory go first. */
function likeliestFirst(cx: Context, files: readonly string[]): readonly string[] {
  const likely = new Set<string>();
  for (const path of files.slice(0, MAX_SEARCHED)) {
    if (likely.size === MAX_TEST_FILES) break;
    const read = cx.analysis.files.versions(path).at(-1);
    if (read && 'text' in read && MAY_REACH_OUT.test(read.text)) likely.add(path);
  }
  return [...new Set([...likely, ...files])];
}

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
  if (unread > 0) cx.unknown('PROJECT_CODE', `${unread} test files beyond the ${MAX_TEST_FILES} that were followed`);
  return likeliestFirst(cx, files).slice(0, MAX_TEST_FILES);
}

import { isSecretFile } from '../../../../effects/secrets.ts';
import type { Context } from '../../../context.ts';
import { carries, derived, isKnown, PLAIN, SECRET } from '../../../holes.ts';
import { matches } from '../../../shell/patterns.ts';
import { readSource } from '../../../sources.ts';
import type { Arguments } from '../../arguments.ts';
import { below, dotenvsIn, pathBelow } from '../paths.ts';
import { type Dialect, posixRegExp, unlessSlow } from '../regexp.ts';
import { inputOf, joinLines, keysOf, linesOf, mayListSecrets, orStdin, reshaped } from '../streams.ts';

/** What grep and its kin have in common, once their own options are understood. */
export interface Search {
  readonly patterns: readonly string[];
  readonly dialect: Dialect;
  readonly paths: readonly string[];
  readonly prints: 'lines' | 'names' | 'nothing';
  readonly isRecursive: boolean;
  /** Whether a recursive search enters files whose names start with a dot. */
  readonly seesDotFiles: boolean;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
}

const CONTEXT = '-A -B -C --after-context --before-context --context --passthru';
const DECORATED = '-o --only-matching -b --replace';
/** Matches no further than a variable's name, as `^[A-Z_]*=` does. */
const KEY_PATTERN = /^\^(\[(\^[#]?=[#]?|[A-Za-z0-9_-]+)\]\\?[*+]?)+=?$/;

/** Whether each line is selected. Undefined when that cannot be computed. */
function selections(lines: readonly string[], search: Search, args: Arguments): boolean[] | undefined {
  const flags = args.has('-i --ignore-case -S --smart-case') ? 'i' : '';
  const found = search.patterns.map((pattern) => posixRegExp(pattern, search.dialect, flags));
  if (!found.every((regExp) => regExp !== undefined)) return undefined;
  const [before, after] = args.has('-x --line-regexp')
    ? ['^', '$']
    : args.has('-w --word-regexp')
      ? ['(?<!\\w)', '(?!\\w)']
      : ['', ''];
  const bounded = found.map(({ source }) => new RegExp(`${before}(?:${source})${after}`, flags));
  const isInverted = args.has('-v --invert-match');
  return unlessSlow(() => lines.map((line) => bounded.some((regExp) => regExp.test(line)) !== isInverted));
}

/** A listed token's real value decides whether its line is selected, so that `env | grep PATH` shows no secret. */
function asListed(cx: Context, line: string): string {
  const name = line.endsWith(`=${SECRET}`) ? line.slice(0, -2) : undefined;
  const value = name && /^\w+$/.test(name) ? cx.analysis.snapshot.variable(name) : undefined;
  return value === undefined ? line : `${name}=${value}`;
}

function selectedText(cx: Context, text: string, search: Search, args: Arguments): string {
  const lines = linesOf(text);
  const real = lines.map((line) => asListed(cx, line));
  const selected = real.some(isKnown) && !args.has(CONTEXT) ? selections(real, search, args) : undefined;
  const kept = joinLines(lines.filter((_, index) => !isKnown(real[index] as string) || (selected?.[index] ?? true)));
  const labels = labelsOf(cx, search, args);
  if (labels.length > 0) return joinLines(labels.map((label) => `${label}:${derived(kept)}`));
  return args.has(DECORATED) ? reshaped(kept) : kept;
}

/** What each line starts with: a file's name, or else its own number. */
function labelsOf(cx: Context, search: Search, args: Arguments): string[] {
  const isMany =
    search.paths.length > 1 || search.paths.some((path) => search.isRecursive && cx.kind(path) === 'directory');
  if (args.has('-H --with-filename') || (isMany && !args.has('-h --no-filename'))) return namesFound(cx, search);
  return args.has('-n --line-number') ? [PLAIN] : [];
}

function isSearched(name: string, { include, exclude }: Search): boolean {
  const isIncluded = include.length === 0 || include.some((pattern) => matches(name, pattern) !== false);
  return isIncluded && !exclude.some((pattern) => matches(name, pattern));
}

/** Whether the search would show a setting from a `.env` file. */
function showsSetting(cx: Context, path: string, search: Search, args: Arguments): boolean {
  const lines = linesOf(readSource(cx, path)?.text ?? '');
  const shown = args.has(CONTEXT) ? lines : lines.filter((line) => !/^\s*(#|$|\w+=$)/.test(line));
  return !isKnown(lines.join('')) || (selections(shown, search, args)?.includes(true) ?? shown.length > 0);
}

function matchingSecrets(cx: Context, directory: string, search: Search, args: Arguments): string[] {
  if (isSecretFile(cx.real(directory), cx.places.home)) return [directory];
  return (search.seesDotFiles ? dotenvsIn(cx, directory) : [])
    .filter((name) => isSearched(name, search))
    .map((name) => below(directory, name))
    .filter((path) => showsSetting(cx, path, search, args));
}

function namesFound(cx: Context, { paths, isRecursive, include }: Search): string[] {
  const inside = (path: string): string[] =>
    (include.length > 0 ? include : ['*']).map((name) => pathBelow(path, name));
  return paths.flatMap((path) => (isRecursive && !cx.isFile(path) ? inside(path) : [path]));
}

/** Prints what a search may find. */
export function runSearch(cx: Context, search: Search, args: Arguments): void {
  if (search.prints !== 'lines') {
    for (const path of search.paths) cx.load(path);
    if (args.has('-c --count --count-matches')) cx.print(`${PLAIN}\n`);
    else if (search.prints === 'names' && cx.frame.stdout.captured) cx.print(joinLines(namesFound(cx, search)));
    return;
  }
  const texts = orStdin(search.paths).map((path) => {
    if (path === '-') return cx.stdin;
    // `find` hands over a `.env` along with every other file.
    if (path.includes('/.env') && cx.isFile(path) && !showsSetting(cx, path, search, args)) return '';
    if (!search.isRecursive || cx.kind(path) !== 'directory') return inputOf(cx, [path]);
    return derived(...matchingSecrets(cx, path, search, args).map((file) => cx.read(file)));
  });
  const text = texts.join('\n');
  const showsKeys = args.has('-o --only-matching') && search.patterns.every((pattern) => KEY_PATTERN.test(pattern));
  if (showsKeys && mayListSecrets(cx, search.paths)) cx.print(keysOf(cx, search.paths));
  else cx.print(cx.frame.stdout.captured || carries(text, 'secret') ? selectedText(cx, text, search, args) : text);
}

import { isKnown } from '../holes.ts';
import { readCode } from '../sources.ts';
import { directoriesIn, fileNames } from './files.ts';
import type { Make } from './make.ts';
import { splitKeyword, wordsOf } from './syntax.ts';
import { simple } from './variables.ts';

/** A makefile may include itself behind a guard, so a second round is read. A third is a cycle. */
const MAX_REENTRY = 2;

function readFile(make: Make, path: string, text: string): void {
  const round = Array.from({ length: MAX_REENTRY }, (_, at) => `${at} ${path}`).find((id) => !make.active.has(id));
  if (round === undefined) {
    if (make.isCertain) make.malformed(`${make.cx.short(path)} includes itself`);
    else make.here().unknown('COMPUTED_CODE', `${make.cx.short(path)} may include itself`);
    return;
  }
  make.active.add(round);
  make.read(text, path);
  make.active.delete(round);
}

/** Reads a makefile. One that is absent is not reported yet, since a rule may make it. */
export function include(make: Make, name: string, isOptional: boolean): void {
  const { cx, variables, options, focus } = make;
  const searched = name.startsWith('/') ? [] : options.includeDirectories.map((directory) => `${directory}/${name}`);
  const found = isKnown(cx.path(name)) ? [name, ...searched].find((path) => cx.isFile(path)) : name;
  const versions = found === undefined ? [] : readCode(make.here(), found);
  if (isKnown(cx.path(name))) {
    make.makefiles.push({
      name: found ?? name,
      isOptional,
      place: focus.place,
      texts: versions.map(({ text }) => text),
    });
  }
  if (versions.length === 0) return;
  const listed = variables.get('MAKEFILE_LIST')[0]?.text;
  variables.slots.set('MAKEFILE_LIST', simple(listed ? `${listed} ${found}` : `${found}`, 'file'));
  for (const { path, text } of versions) {
    if (versions.length === 1) readFile(make, path, text);
    else variables.maybe(() => readFile(make, path, text));
  }
}

function includeAll(make: Make, operand: string, isOptional: boolean): void {
  const lists = make.expansions(operand);
  for (const list of lists) {
    const read = (): void => {
      for (const name of fileNames(make, list)) include(make, name, isOptional);
    };
    if (lists.length === 1) read();
    else make.variables.maybe(read);
  }
}

function setExports(make: Make, operand: string, isExported: boolean): void {
  const { variables } = make;
  // An `unexport` that may not happen leaves the variable exported.
  if (!isExported && !make.isCertain) return;
  if (operand === '') variables.exportsAll = isExported;
  for (const name of make.expansions(operand).flatMap(wordsOf)) variables.exports.set(name, isExported);
}

function vpath(make: Make, operand: string): void {
  const { rules } = make;
  for (const text of make.expansions(operand)) {
    const [pattern, list] = splitKeyword(text);
    if (list !== '') rules.searchPaths.push({ pattern, directories: directoriesIn(list) });
    else if (make.isCertain) rules.searchPaths = rules.searchPaths.filter((old) => pattern && old.pattern !== pattern);
  }
}

/** Returns false for a line that is no directive. */
export function runDirective(make: Make, keyword: string, operand: string): boolean {
  if (/^[-s]?include$/.test(keyword)) includeAll(make, operand, keyword !== 'include');
  else if (/^(un)?export$/.test(keyword)) setExports(make, operand, keyword === 'export');
  else if (keyword === 'vpath') vpath(make, operand);
  else if (/^-?load$/.test(keyword) && !operand.includes(':')) make.here().unknown('PROJECT_CODE', `load ${operand}`);
  else return false;
  return true;
}

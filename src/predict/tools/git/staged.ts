import { PLAIN } from '../../holes.ts';

const MAX_ALTERNATIVES = 32;

/** A stand-in for the staged files that a glob selects, one for each of its alternatives. The index is not read. */
export function stagedFiles(glob: string): string[] {
  const [, before = '', choices, after] = /^(.*?)(?:\{|[@+]?\()([^{}()]*)[})](.*)$/.exec(glob) ?? [];
  if (choices === undefined) return [glob.replace(/(\*\*\/)?\*+|\?/g, PLAIN)];
  if (before.endsWith('!')) return [PLAIN];
  const files: string[] = [];
  for (const choice of choices.split(/[,|]/)) {
    if (files.length >= MAX_ALTERNATIVES) return [PLAIN];
    files.push(...stagedFiles(before + choice + after));
  }
  return files;
}

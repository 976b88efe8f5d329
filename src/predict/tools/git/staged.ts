import { PLAIN } from '../../holes.ts';

const MAX_ALTERNATIVES = 32;

function standIns(glob: string): string[] {
  const [, before = '', choices, after] = /^(.*?)(?:\{|[@+]?\()([^{}()]*)[})](.*)$/.exec(glob) ?? [];
  if (choices === undefined) return [glob.replace(/\*+|\?/g, PLAIN)];
  if (before.endsWith('!')) return [PLAIN];
  const files: string[] = [];
  for (const choice of choices.split(/[,|]/)) {
    if (files.length >= MAX_ALTERNATIVES) return [PLAIN];
    files.push(...standIns(before + choice + after));
  }
  return files;
}

/**
 * A stand-in for the staged files that a glob selects, one for each of its alternatives. The index is not read. A glob
 * without a slash matches at any depth.
 */
export const stagedFiles = (glob: string): string[] =>
  standIns(glob).map((file) => (glob.includes('/') || file === PLAIN ? file : `${PLAIN}/${file}`));

import { derived } from '../../../holes.ts';
import { joinLines, linesOf } from '../streams.ts';

interface Hunk {
  readonly start: number;
  readonly before: string[];
  readonly after: string[];
}

/** One file's part of a diff. A side that is absent is `/dev/null`. */
export interface FileDiff {
  readonly from: string;
  readonly to: string;
  readonly hunks: Hunk[];
}

const nameIn = (header: string): string => header.replace(/^\S+ |\t.*|\s+$/g, '').replace(/^"(.*)"$/, '$1');

/** Takes a hunk's lines off the end of `pending`. They are counted, since a removed line may look like a header. */
function readHunk(header: RegExpExecArray, pending: string[]): Hunk {
  const [, start, removed = 1, added = 1] = header;
  const hunk: Hunk = { start: Number(start), before: [], after: [] };
  while (
    (hunk.before.length < Number(removed) || hunk.after.length < Number(added)) &&
    /^([-+ \\]|\r?$)/.test(pending.at(-1) ?? '@')
  ) {
    const line = pending.pop() as string;
    if (!/^[+\\]/.test(line)) hunk.before.push(line.slice(1));
    if (!/^[-\\]/.test(line)) hunk.after.push(line.slice(1));
  }
  return hunk;
}

/** The files of a unified or context diff. Only a unified one has its hunks read. */
export function parseDiff(text: string): FileDiff[] {
  const files: FileDiff[] = [];
  const pending = linesOf(text).reverse();
  for (let line = pending.pop(); line !== undefined; line = pending.pop()) {
    const hunk = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(line);
    const pair = `${line.slice(0, 4)}${pending.at(-1)?.slice(0, 4)}`;
    if (hunk) files.at(-1)?.hunks.push(readHunk(hunk, pending));
    else if (pair === '--- +++ ' || (pair === '*** --- ' && !line.endsWith('****'))) {
      files.push({ from: nameIn(line), to: nameIn(pending.pop() as string), hunks: [] });
    } else if (line.startsWith('rename from ') && pending.at(-1)?.startsWith('rename to ')) {
      const [from, to] = [`a/${line.slice('rename from '.length)}`, `b/${pending.pop()?.slice('rename to '.length)}`];
      files.push({ from, to: '/dev/null', hunks: [] }, { from: '/dev/null', to, hunks: [] });
    }
  }
  return files;
}

export const reversed = ({ from, to, hunks }: FileDiff): FileDiff => ({
  from: to,
  to: from,
  hunks: hunks.map(({ start, before, after }) => ({ start, before: after, after: before })),
});

/** The text after a diff, or a hole if a hunk does not fit exactly. */
export function patched(text: string, { hunks }: FileDiff): string {
  let lines = linesOf(text);
  for (const { start, before, after } of hunks.toReversed()) {
    const fitsAt = (at: number): boolean => before.every((line, index) => lines[at + index] === line);
    const stated = before.length === 0 ? start : start - 1;
    const at = fitsAt(stated) ? stated : lines.findIndex((_, index) => fitsAt(index));
    if (at === -1) return derived(text, joinLines(after));
    lines = [...lines.slice(0, at), ...after, ...lines.slice(at + before.length)];
  }
  return hunks.length > 0 ? joinLines(lines) : derived(text);
}

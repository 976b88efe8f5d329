import type { SourceFile } from '../../sources.ts';

/** One instruction of a Dockerfile: https://docs.docker.com/reference/dockerfile/. */
export interface Instruction {
  /** In capitals. */
  readonly name: string;
  /** Its leading options, such as `--from=build`. */
  readonly flags: readonly string[];
  /** The rest, with continued lines joined. */
  readonly text: string;
  /** The lines of its heredocs, each with the line that closes it. */
  readonly heredoc: readonly string[];
  readonly line: number;
}

const isBlank = (line: string): boolean => /^\s*(#|$)/.test(line);

export function instructionsIn({ text }: SourceFile): Instruction[] {
  const lines = text.split(/\r?\n/);
  const escapeMark = /^(?:#.*=.*\r?\n)*?#\s*escape\s*=\s*`/i.test(text) ? '`' : '\\';
  const instructions: Instruction[] = [];
  let next = 0;

  function continuedLine(): string {
    let joined = '';
    while (next < lines.length) {
      const line = (lines[next++] as string).trimEnd();
      if (isBlank(line)) continue;
      if (!line.endsWith(escapeMark)) return joined + line;
      joined += line.slice(0, -1);
    }
    return joined;
  }

  function linesThrough(end: string): string[] {
    const start = next;
    while (next < lines.length && lines[next++]?.replace(/^\t+/, '') !== end);
    return lines.slice(start, next);
  }

  while (next < lines.length) {
    if (isBlank(lines[next] as string)) {
      next++;
      continue;
    }
    const line = next + 1;
    const [, word = '', flags = '', rest = ''] = /^\s*(\S+)\s*((?:--\S+\s+)*)(.*)$/s.exec(continuedLine()) ?? [];
    const name = word.toUpperCase();
    const markers = /^(RUN|COPY|ADD)$/.test(name) ? [...rest.matchAll(/(?:^|\s)\d*<<-?(["']?)([A-Za-z_]\w*)\1/g)] : [];
    const heredoc = markers.flatMap((marker) => linesThrough(marker[2] as string));
    instructions.push({ name, flags: flags.split(/\s+/).filter(Boolean), text: rest, heredoc, line });
  }
  return instructions;
}

export const flagValues = ({ flags }: Instruction, name: string): string[] =>
  flags.filter((flag) => flag.startsWith(`${name}=`)).map((flag) => flag.slice(name.length + 1));

/** The words of an instruction that is written as a JSON array. */
export function execForm({ text }: Instruction): string[] | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return Array.isArray(value) ? value.map(String) : undefined;
  } catch {
    // Docker too takes anything else for the shell form.
    return undefined;
  }
}

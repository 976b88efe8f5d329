import { lineFinder } from '../../lines.ts';

interface Entry {
  /** `section.name` or `section.subsection.name`, as `canonicalKey` spells it. */
  readonly key: string;
  readonly value: string;
  readonly line: number;
}

const BLANK = /\s+|[#;].*/y;
const SECTION = /\[([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?\]/y;
const NAME = /([a-z][a-z\d-]*)[ \t]*(=[ \t]*)?/iy;
const VALUE = /(?:"(?:[^"\\\n]|\\[\s\S])*"|[^"\\\n#;]+|\\[\s\S])*/y;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', b: '\b', '\n': '' };

/** Git ignores case in a key, except in its subsection. */
export const canonicalKey = (key: string): string => key.replace(/^[^.]*|[^.]*$/g, (part) => part.toLowerCase());

const unquote = (raw: string): string =>
  raw.trimEnd().replace(/\\([\s\S])|"/g, (_, escaped = '') => ESCAPES[escaped] ?? escaped);

/** Reads the syntax of https://git-scm.com/docs/git-config#_syntax, and throws on a line that git would refuse. */
export function parseConfigFile(original: string): Entry[] {
  const text = original.replaceAll('\r\n', '\n');
  const lineAt = lineFinder(text);
  const entries: Entry[] = [];
  let section = '';
  let offset = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    if (match) offset = pattern.lastIndex;
    return match;
  };
  while (offset < text.length) {
    if (take(BLANK)) continue;
    const [, heading, subsection] = take(SECTION) ?? [];
    if (heading) {
      section = heading.toLowerCase() + (subsection === undefined ? '' : `.${subsection.replace(/\\(.)/g, '$1')}`);
      continue;
    }
    const line = lineAt(offset);
    const [, name, equals] = take(NAME) ?? [];
    if (!name) throw new Error(`invalid git configuration at line ${line}`);
    entries.push({
      key: `${section}.${name.toLowerCase()}`,
      value: equals ? unquote(take(VALUE)?.[0] ?? '') : 'true',
      line,
    });
  }
  return entries;
}

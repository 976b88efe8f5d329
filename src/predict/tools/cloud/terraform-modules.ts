import { dirname } from 'node:path';
import type { Context } from '../../context.ts';
import { OPAQUE, PLAIN } from '../../holes.ts';
import { lineFinder } from '../../lines.ts';
import { withEscapes } from '../../printing.ts';
import { readSource, type SourceFile } from '../../sources.ts';

const STRING = String.raw`"(?:\\.|\$\{[^}\n]*\}|[^"\\\n])*?"`;
const VALUE = String.raw`${STRING}|<<-?(?<mark>\w+)\r?\n[^]*?\n\s*\k<mark>\b|\[[^\]]*\]|\S+`;

/** Comments become blanks, so that every line keeps its number. */
const withoutComments = (text: string): string =>
  text.replace(/^[ \t]*(#.*|\/\/.*|\/\*[\s\S]*?(\*\/|$(?![\s\S])))/gm, (comment) => comment.replace(/./g, ' '));

/** The files of the module in `cx`'s directory, and of the local modules that it calls. */
export function moduleFiles(cx: Context, seen = new Set<string>()): SourceFile[] {
  if (seen.has(cx.cwd)) return [];
  seen.add(cx.cwd);
  const own = cx
    .glob('*.{tf,tofu}')
    .flatMap((path) => readSource(cx, path) ?? [])
    .map(({ path, text }) => ({ path, text: withoutComments(text) }));
  const called = own.flatMap(({ text }) => [...text.matchAll(/\bsource\s*=\s*"(\.\.?\/[^"]*)"/g)]);
  return [...own, ...called.flatMap(([, directory = '']) => moduleFiles(cx.in(directory), seen))];
}

/** A string or a heredoc, with holes for what Terraform computes. */
function textOf(value: string, directory: string): string {
  if (!/^("|<<)/.test(value)) return OPAQUE;
  const raw = value.startsWith('"') ? withEscapes(value.slice(1, -1)) : value.replace(/^.*\r?\n|\n.*$/g, '');
  return raw.replace(/\$?\$\{([^}]*)\}/g, (whole, name: string) => {
    if (whole.startsWith('$$')) return whole.slice(1);
    if (name === 'path.module') return directory;
    return /^path\.(root|cwd)$/.test(name) ? '.' : PLAIN;
  });
}

const wordsOf = (list: string, directory: string): string[] =>
  (list.match(new RegExp(STRING, 'g')) ?? [list]).map((word) => textOf(word, directory));

function attribute(block: string, name: string): string | undefined {
  return new RegExp(String.raw`\b${name}\s*=\s*(${VALUE})`).exec(block)?.[1];
}

/** Each block that opens with `header`, up to the next block of a kind that can run a program. */
function* blocks(cx: Context, { path, text }: SourceFile, header: RegExp): Generator<[Context, string]> {
  const lineAt = lineFinder(text);
  for (const { 0: opening, index } of text.matchAll(header)) {
    const [body = ''] = text.slice(index + opening.length).split(/\n\s*(?:provisioner|resource|data) +"/, 1);
    yield [cx.at({ source: path, line: lineAt(index), text: opening, mechanism: 'build-file' }), body];
  }
}

/** External data sources run whenever a plan is made. */
export function runDataSources(cx: Context, file: SourceFile): void {
  for (const [inner, body] of blocks(cx, file, /\bdata +"external"/g))
    inner.run(wordsOf(attribute(body, 'program') ?? '', dirname(file.path)));
}

export function runProvisioners(cx: Context, file: SourceFile, { onlyOnDestroy }: { onlyOnDestroy: boolean }): void {
  const directory = dirname(file.path);
  for (const [step, body] of blocks(cx, file, /\bprovisioner +"local-exec"/g)) {
    if (onlyOnDestroy && attribute(body, 'when') !== 'destroy') continue;
    const interpreter = wordsOf(attribute(body, 'interpreter') ?? '"sh" "-c"', directory);
    const inner = step.in(textOf(attribute(body, 'working_dir') ?? '"."', directory));
    inner.run([...interpreter, textOf(attribute(body, 'command') ?? '', directory)]);
  }
}

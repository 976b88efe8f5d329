import { dirname } from 'node:path';
import type { Context } from '../../context.ts';
import { isKnown } from '../../holes.ts';
import { readSource, reportAbsent } from '../../sources.ts';
import { Arguments, namesIn } from '../arguments.ts';
import { normalized } from './environment.ts';

export const INDEX_OPTIONS = '-i --index-url --extra-index-url -f --find-links --index --default-index';
export const REQUIREMENT_OPTIONS = `${INDEX_OPTIONS} -r --requirement --requirements -e --editable -c --constraint --only-binary --no-binary --trusted-host --hash`;

/** One thing to install, with the context of the line that asks for it. */
export type Requirement = { readonly cx: Context } & (
  | { readonly kind: 'named'; readonly name: string; readonly pin: string | undefined }
  | { readonly kind: 'url'; readonly url: string }
  | { readonly kind: 'local'; readonly path: string; readonly isEditable: boolean }
  | { readonly kind: 'index'; readonly url: string }
);

export function parseRequirement(cx: Context, text: string, isEditable = false): Requirement {
  const spec = text.replace(/\s*;.*/s, '').trim();
  const url = /(?:^|@\s*)(?!file:)([\w+]+:\/\/\S+)/.exec(spec)?.[1];
  if (url) return { cx, kind: 'url', url };
  const path = spec.replace(/^(.*@\s*)?file:(\/\/)?|\[.*\]$/g, '');
  if (isEditable || /^\.|\/|\.(whl|zip|tar\.gz)$/.test(path)) return { cx, kind: 'local', path, isEditable };
  const name = isKnown(spec) ? normalized(/^[\w.-]*/.exec(spec)?.[0] ?? '') : '*';
  return { cx, kind: 'named', name, pin: /==\s*([\w.!+]+)(?![\w.!+*])/.exec(spec)?.[1] };
}

function inFile(outer: Context, path: string, seen: Set<string>): Requirement[] {
  if (path.includes('://')) return [{ cx: outer, kind: 'url', url: path }];
  const file = readSource(outer, path);
  if (!file) reportAbsent(outer, path);
  if (!file || seen.has(file.path)) return [];
  seen.add(file.path);
  return file.text.split(/\r\n?|\n/).flatMap((raw, index) => {
    const text = raw.replace(/(^|\s)#.*|\s*--hash=\S+|\\$/g, '').trim();
    if (text === '') return [];
    const cx = outer.at({ source: file.path, line: index + 1, text, mechanism: 'config' }, raw);
    if (!text.startsWith('-')) return [parseRequirement(cx, text)];
    return requirementsOf(
      new Arguments('pip', namesIn(text), { values: REQUIREMENT_OPTIONS }),
      cx,
      seen,
      dirname(file.path),
    );
  });
}

/** What a command line asks for, with the files that it names. Those name further files from their own directory. */
export function requirementsOf(args: Arguments, cx: Context, seen = new Set<string>(), base = '.'): Requirement[] {
  return [
    ...args
      .values(INDEX_OPTIONS)
      .filter((url) => url.includes('://'))
      .map((url): Requirement => ({ cx, kind: 'index', url })),
    ...args.operands.map((operand) => parseRequirement(cx, operand)),
    ...args.values('-e --editable').map((operand) => parseRequirement(cx, operand, true)),
    ...args
      .values('-r --requirement --requirements')
      .flatMap((path) => inFile(cx, path.includes('://') ? path : cx.path(base, path), seen)),
  ];
}

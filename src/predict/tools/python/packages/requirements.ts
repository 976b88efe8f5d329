import { dirname } from 'node:path';
import type { Config } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { isKnown } from '../../../holes.ts';
import { readSource, reportAbsent } from '../../../sources.ts';
import { Arguments, namesIn } from '../../arguments.ts';
import { normalized } from '../environment.ts';
import { INDEX_OPTIONS } from './indexes.ts';

export const REQUIREMENT_OPTIONS = `${INDEX_OPTIONS} -r --requirement --requirements -e --editable -c --constraint
  --constraints --only-binary --no-binary --trusted-host --hash`;

/** One thing to install, with the context of the line that asks for it. */
export interface Requirement {
  readonly cx: Context;
  /** An `index` is a line that only says where the others come from. */
  readonly kind: 'named' | 'url' | 'local' | 'index';
  /** Normalized. Empty when only an address or a path is given. */
  readonly name: string;
  /** The address, or the absolute path. */
  readonly location?: string;
  readonly specifier?: string;
  readonly marker?: string;
  readonly extras?: readonly string[];
  readonly isEditable?: boolean;
  /** Known only from a lockfile, as are the addresses of its files. */
  readonly hasWheel?: boolean;
  readonly addresses?: readonly string[];
}

export function parseRequirement(cx: Context, text: string, isEditable = false): Requirement {
  const [whole = '', marker] = text.split(/;(.*)/s);
  const extras = /\[([^[\]]*)\]/.exec(whole)?.[1]?.split(',') ?? [];
  const spec = whole.replace(/\[[^[\]]*\]/, '').trim();
  const [, named = '', place = spec] = /^([\w.-]+)\s*@\s*([^\d\s].*[/].*)/s.exec(spec) ?? [];
  const common = { cx, marker, name: normalized(named), extras: extras.map((extra) => normalized(extra.trim())) };
  if (/^(?!file:)[\w+]+:\/\//.test(place)) return { ...common, kind: 'url', location: place };
  if (isEditable || /^\.|\/|\.(whl|zip|tar\.gz)$/.test(place))
    return { ...common, kind: 'local', location: cx.path(place.replace(/^file:(\/\/)?/, '')), isEditable };
  const name = isKnown(spec) ? normalized(/^[\w.-]*/.exec(spec)?.[0] ?? '') : '*';
  return { ...common, kind: 'named', name, specifier: spec.slice(name.length).replace(/^@(?=\d)/, '==') };
}

/** The requirements in a list, or on the lines of a text. */
export const requirementsAt = (cx: Context, list: Config): Requirement[] =>
  list.items.flatMap((item) => (item.string ? requirementsOnLines(item.step(cx, 'config'), item.string) : []));

function onLine(cx: Context, line: string, seen: Set<string>, base: string): Requirement[] {
  const text = line.replace(/(^|\s)#.*|--hash=\S+|\\$/g, '').trim();
  if (text === '') return [];
  if (!text.startsWith('-')) return [parseRequirement(cx, text)];
  return requirementsOf(new Arguments('pip', namesIn(text), { values: REQUIREMENT_OPTIONS }), cx, seen, base);
}

/** Lines as in a requirements file. */
export const requirementsOnLines = (cx: Context, text: string): Requirement[] =>
  text.split('\n').flatMap((line) => onLine(cx, line, new Set(), '.'));

export function requirementsInFile(cx: Context, path: string, seen = new Set<string>()): Requirement[] {
  if (path.includes('://')) return [{ cx, kind: 'url', name: '', location: path }];
  const file = readSource(cx, path);
  if (!file) reportAbsent(cx, path);
  if (!file || seen.has(file.path)) return [];
  seen.add(file.path);
  return file.text.split(/\r\n?|\n/).flatMap((text, index) => {
    if (/^\s*(#|--hash|$)/.test(text)) return [];
    const step = { source: file.path, line: index + 1, text, mechanism: 'config' } as const;
    return onLine(cx.at(step, text), text, seen, dirname(file.path));
  });
}

/** What a command line asks for, with the files that it names. Those name further files from their own directory. */
export function requirementsOf(args: Arguments, cx: Context, seen = new Set<string>(), base = '.'): Requirement[] {
  const inFiles = (options: string): Requirement[] =>
    args
      .values(options)
      .flatMap((path) => requirementsInFile(cx, path.includes('://') ? path : cx.path(base, path), seen));
  const indexes = args.values(INDEX_OPTIONS).filter((url) => url.includes('://'));
  return [
    ...indexes.map((location): Requirement => ({ cx, kind: 'index', name: '', location })),
    ...args.operands.map((operand) => parseRequirement(cx, operand)),
    ...args.values('-e --editable').map((operand) => parseRequirement(cx, operand, true)),
    ...inFiles('-r --requirement --requirements'),
    ...inFiles('-c --constraint --constraints').filter(({ kind }) => kind === 'index'),
  ];
}

import { basename, dirname } from 'node:path';
import { Package } from '../../../code/go/package.ts';
import type { Context } from '../../../context.ts';
import { readSource, type SourceFile } from '../../../sources.ts';
import type { Arguments } from '../../arguments.ts';
import { findModule, type Module } from './module.ts';

const OTHER_SYSTEMS = /_(windows|plan9|js|wasm|android|ios|solaris|aix|\w+bsd)(_\w+)?\.go$/;

/** Files of one package, not yet read. */
export interface Selected {
  readonly directory: string;
  readonly paths: readonly string[];
}

const localPath = (module: Module | undefined, path: string): string | undefined =>
  module && `${path}/`.startsWith(`${module.path}/`) ? module.root + path.slice(module.path.length) : undefined;

function filesMatching(cx: Context, pattern: string): string[] {
  if (pattern.endsWith('.go')) return [cx.path(pattern)];
  const local = /^[./]/.test(pattern) ? pattern : localPath(findModule(cx), pattern);
  if (local === undefined) return [];
  const base = cx.in(local.replace(/\/?\.\.\.$/, ''));
  if (!local.endsWith('...')) return base.glob('*.go').map((name) => base.path(name));
  const nested = base.glob('*/**/go.mod').map((path) => `${dirname(path)}/`);
  const isLeftOut = (path: string): boolean =>
    /(^|\/)(vendor\/|testdata\/|_)/.test(path) || nested.some((directory) => path.startsWith(directory));
  return base.glob('**/*.go').flatMap((path) => (isLeftOut(path) ? [] : base.path(path)));
}

/** The project's own packages that these patterns name. */
export function selectPackages(cx: Context, patterns: readonly string[]): Selected[] {
  const byDirectory = new Map<string, string[]>();
  for (const path of (patterns.length > 0 ? patterns : ['.']).flatMap((pattern) => filesMatching(cx, pattern))) {
    const paths = byDirectory.get(dirname(path)) ?? [];
    if (!OTHER_SYSTEMS.test(basename(path))) byDirectory.set(dirname(path), paths).get(dirname(path))?.push(path);
  }
  return Array.from(byDirectory, ([directory, paths]) => ({ directory, paths }));
}

/** A file is left out only when every way to meet its constraint needs a tag that is not given. */
function isBuilt({ text }: SourceFile, tags: readonly string[]): boolean {
  const constraint = /^\/\/go:build (.*)/m.exec(text)?.[1] ?? '';
  const mayHold = (term: string): boolean =>
    !/^\w+$/.test(term) || tags.includes(term) || /^(linux|darwin|unix|amd64|arm64|cgo|gc)$/.test(term);
  return constraint.split('||').some((way) => way.split('&&').every((term) => mayHold(term.trim())));
}

export const isTest = (path: string): boolean => path.endsWith('_test.go');

/** Files that are named one by one are built whatever their constraints say. */
export function readFiles(args: Arguments, cx: Context, paths: readonly string[], ownTag?: string): SourceFile[] {
  const tags = [...args.values('-tags').flatMap((list) => list.split(/[, ]/)), ...(ownTag ? [ownTag] : [])];
  const isNamed = args.operands[0]?.endsWith('.go');
  return paths.flatMap((path) => readSource(cx, path) ?? []).filter((file) => isNamed || isBuilt(file, tags));
}

/** A package, which reads the module's other packages when it first calls into them. */
export function loadPackage(args: Arguments, cx: Context, files: readonly SourceFile[]): Package {
  const module = findModule(cx);
  const loaded = cx.memo(`go packages ${args.values('-tags')}`, () => new Map<string, Package>());
  const importer = (path: string): Package | undefined => {
    const directory = localPath(module, path);
    if (directory === undefined) return undefined;
    if (!loaded.has(directory)) {
      const paths = selectPackages(cx, [directory]).flatMap((selected) =>
        selected.paths.filter((name) => !isTest(name)),
      );
      loaded.set(directory, new Package(cx, readFiles(args, cx, paths), importer));
    }
    return loaded.get(directory);
  };
  return new Package(cx, files, importer);
}

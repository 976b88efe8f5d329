import { basename } from 'node:path';
import { goLibrary } from '../../../code/go/library.ts';
import { Skim } from '../../../code/skim/skim.ts';
import type { Context } from '../../../context.ts';
import { runsFetched } from '../../../fetched.ts';
import { OPAQUE, PLAIN } from '../../../holes.ts';
import type { SourceFile } from '../../../sources.ts';
import { type Arguments, splitWords } from '../../arguments.ts';
import { download, findModule, isCached, missingModules } from './module.ts';
import { isTest, loadPackage, readFiles, selectPackages } from './packages.ts';

/** What every command that compiles does. Returns the modules that it may download. */
export function compile(args: Arguments, cx: Context): string[] {
  for (const wrapper of args.values('-toolexec')) cx.run([...splitWords(wrapper), PLAIN]);
  const module = findModule(cx);
  if (module && args.value('-mod') === 'mod')
    for (const name of ['go.mod', 'go.sum']) cx.write(`${module.root}/${name}`);
  const missing = module ? missingModules(args, cx, module) : [];
  return download(cx, missing) ? missing : [];
}

/** Downloading runs nothing, but a program that imports a module runs its code. */
function start(args: Arguments, cx: Context, files: readonly SourceFile[], missing: readonly string[]): void {
  const isImported = (name: string): boolean => files.some(({ text }) => text.includes(`"${name}`));
  if (missing.some(isImported)) runsFetched(cx, 'dependencies', 'are not downloaded yet');
  for (const wrapper of args.values('-exec')) cx.run([...splitWords(wrapper), PLAIN]);
}

function runRemote(cx: Context, target: string, missing: readonly string[]): void {
  const [path = '', version] = target.split('@');
  const modules = path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));
  const isHere = version
    ? modules.some((name) => isCached(cx, name, version))
    : !modules.some((name) => missing.includes(name));
  if (!isHere && download(cx, [path])) runsFetched(cx, path, 'is downloaded and run');
  else cx.unknown('INSTALLED_TOOL', path);
}

export function run(args: Arguments, cx: Context): void {
  const { operands } = args;
  const count = Math.max(
    1,
    [...operands, ''].findIndex((word) => !word.endsWith('.go')),
  );
  const [target] = operands;
  if (target === undefined) return;
  const missing = target.includes('@') ? [] : compile(args, cx);
  const [selected] = target.includes('@') ? [] : selectPackages(cx, operands.slice(0, count));
  if (!selected && /^\w[^/]*\./.test(target)) {
    runRemote(cx, target, missing);
    return;
  }
  cx.unknown('PROJECT_CODE', cx.short(target));
  const files = readFiles(args, cx, selected?.paths.filter((path) => !isTest(path)) ?? []);
  start(args, cx, files, missing);
  const roots = loadPackage(args, cx, files).routines.filter(({ name }) => name === 'main' || name === 'init');
  new Skim(cx, goLibrary, [target, ...operands.slice(count)]).run(roots);
}

/** Only a plain `-run` pattern is applied. Any other may match every test. */
function isChosen(args: Arguments, name: string): boolean {
  if (/^(init|TestMain)$/.test(name)) return true;
  if (name.startsWith('Benchmark')) return args.has('-bench');
  const [pattern = ''] = (args.value('-run') ?? '').split('/');
  return /^(Test|Fuzz|Example)/.test(name) && (/[^\w^$|]/.test(pattern) || new RegExp(pattern).test(name));
}

export function test(args: Arguments, cx: Context): void {
  const missing = compile(args, cx);
  const packages = selectPackages(cx, args.operands).filter(({ paths }) => paths.some(isTest));
  const output = args.value('-o');
  if (output !== undefined) cx.write(output);
  else if (args.has('-c -cpuprofile -memprofile -blockprofile -mutexprofile')) {
    for (const { directory } of packages) cx.write(`${basename(directory)}.test`);
  }
  if (args.has('-c -list')) return;
  cx.unknown('PROJECT_CODE', 'Go tests');
  for (const { directory, paths } of packages) {
    if (args.has('-fuzz')) cx.write(`${directory}/testdata/fuzz`, { tree: true });
    const files = readFiles(args, cx, paths);
    start(args, cx, files, missing);
    const roots = loadPackage(args, cx, files).routines.filter(({ name }) => isChosen(args, name));
    new Skim(cx.in(directory), goLibrary, []).run(roots);
  }
}

function runDirectives(args: Arguments, cx: Context, { path, text }: SourceFile): void {
  const aliases = new Map<string, string[]>();
  const own = { GOFILE: basename(path), GOPACKAGE: /^package (\w+)/m.exec(text)?.[1] ?? PLAIN, DOLLAR: '$' };
  const inner = cx.withEnv(own, { bookkeeping: true });
  const filter = args.value('-run') ?? '';
  for (const [index, line] of text.split('\n').entries()) {
    if (!/^\/\/go:generate[ \t]/.test(line)) continue;
    const expand = (word: string): string =>
      word.replace(/\$\{?(\w+)\}?/g, (_, name) => inner.env(name) ?? (/^GO/.test(name) ? OPAQUE : ''));
    const [name = '', ...words] = splitWords(line).slice(1).map(expand);
    const here = inner.at({ source: path, line: index + 1, text: line, mechanism: 'build-file' });
    if (name === '-command') aliases.set(words[0] ?? '', words.slice(1));
    else if (/\W/.test(filter) || line.includes(filter)) here.run([...(aliases.get(name) ?? [name]), ...words]);
  }
}

export function generate(args: Arguments, cx: Context): void {
  for (const { directory, paths } of selectPackages(cx, args.operands)) {
    for (const file of readFiles(args, cx, paths, 'generate')) runDirectives(args, cx.in(directory), file);
  }
}

import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { ancestors } from '../../../snapshot/places.ts';
import { type Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { packageOf } from '../../programs.ts';
import { inherited, readTsconfigs } from './tsconfig.ts';

const SCRIPT = ['.js', '.cjs', '.mjs', '.jsx'];
const TYPED = ['.ts', '.tsx', '.cts', '.mts'];
const CONDITIONS = ['node', 'import', 'require', 'default'];

const isTyped = (path: string): boolean => /\.[cm]?tsx?$/.test(path);

/** The file that a path means, with or without its extension, or as a directory. */
export function resolveFile(cx: Context, path: string, importer = ''): string | undefined {
  const extensions = isTyped(importer) ? [...TYPED, ...SCRIPT, '.json'] : [...SCRIPT, '.json', ...TYPED];
  const asFile = (base: string): string | undefined => {
    const sources = [base.replace(/\.([cm]?)js$/, '.$1ts'), base.replace(/\.jsx?$/, '.tsx')];
    return [base, ...sources, ...extensions.map((extension) => base + extension)].find((file) => cx.isFile(file));
  };
  const file = asFile(path);
  if (file || cx.kind(path) !== 'directory') return file;
  const main = readConfig(cx, join(path, 'package.json'))?.get('main').string;
  const bases = main ? [main, join(main, 'index'), 'index'] : ['index'];
  return bases.reduce<string | undefined>((found, base) => found ?? asFile(join(path, base)), undefined);
}

function targetsOf(target: Config): string[] {
  if (target.string !== undefined) return [target.string];
  if (Array.isArray(target.value)) return target.items.flatMap(targetsOf);
  return target.entries.flatMap(([condition, inner]) => (CONDITIONS.includes(condition) ? targetsOf(inner) : []));
}

/** What a map with `*` patterns in its keys gives for a name, best match first. */
function mapped(map: Config, name: string): string[] {
  if (map.get(name).exists) return targetsOf(map.get(name));
  const patterns = map.entries.filter(([key]) => key.includes('*')).sort(([a], [b]) => b.indexOf('*') - a.indexOf('*'));
  return patterns.flatMap(([key, target]) => {
    const [before = '', after = ''] = key.split('*');
    if (!name.startsWith(before) || !name.endsWith(after)) return [];
    return targetsOf(target).map((path) => path.split('*').join(name.slice(before.length, name.length - after.length)));
  });
}

function nearest(cx: Context, name: string): Config | undefined {
  const path = cx.memo(`nearest ${name} ${cx.cwd}`, () => cx.findUp(name));
  return path === undefined ? undefined : readConfig(cx, path);
}

function fromTsconfig(cx: Context, specifier: string): string[] {
  const own = nearest(cx, 'tsconfig.json')?.file;
  const configs = own ? cx.memo(`tsconfigs ${own.path}`, () => readTsconfigs(cx, own.path)) : [];
  const option = (name: string): Config | undefined => inherited(configs, 'compilerOptions', name);
  const [baseUrl, paths] = [option('baseUrl'), option('paths')];
  const base = baseUrl && join(dirname(baseUrl.file.path), baseUrl.string ?? '.');
  const aliases = paths ? mapped(paths, specifier).map((path) => join(base ?? dirname(paths.file.path), path)) : [];
  return base ? [...aliases, join(base, specifier)] : aliases;
}

function exportedBy(manifest: Config | undefined, directory: string, subpath: string): string[] {
  const exports = manifest?.get('exports');
  if (!exports?.exists) return [join(directory, subpath)];
  const targets = [...mapped(exports, `.${subpath}`), ...(subpath === '' ? targetsOf(exports) : [])];
  return targets.map((target) => join(directory, target));
}

/** The project's own packages: the one that the importer is in, and those that are linked into node_modules. */
function fromPackages(cx: Context, specifier: string): string[] {
  const own = nearest(cx, 'package.json');
  const root = own ? dirname(own.file.path) : cx.cwd;
  if (specifier.startsWith('#'))
    return own ? mapped(own.get('imports'), specifier).map((path) => join(root, path)) : [];
  const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/s.exec(specifier) ?? [];
  if (own?.get('name').string === name && own.get('exports').exists) return exportedBy(own, root, subpath);
  const link = ancestors(cx.cwd)
    .map((directory) => join(directory, 'node_modules'))
    .find((modules) => cx.kind(modules) && cx.kind(join(modules, name)));
  const directory = link && cx.real(join(link, name));
  if (!directory || packageOf(`${directory}/`)) return [];
  return exportedBy(readConfig(cx, join(directory, 'package.json')), directory, subpath);
}

export const isRelative = (specifier: string): boolean => /^(\.\.?(\/|$)|\/)/.test(specifier);

/** The real path of the file that an import means. Undefined for a built-in or third-party module, or a missing file. */
export function resolveImport(outer: Context, specifier: string, importer: string): string | undefined {
  if (isBuiltin(specifier) || /^[\w-]+:/.test(specifier)) return undefined;
  const cx = outer.in(dirname(importer));
  const name = specifier.replace(/(?<=.)[?#].*/s, '');
  const sources = isRelative(name)
    ? [() => [cx.path(name)]]
    : [() => (packageOf(importer) ? [] : fromTsconfig(cx, name)), () => fromPackages(cx, name)];
  for (const candidates of sources) {
    for (const candidate of candidates()) {
      const file = resolveFile(cx, candidate, importer);
      if (file) return cx.real(file);
    }
  }
  return undefined;
}

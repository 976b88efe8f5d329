import { type Config, readConfig } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { lineFinder } from '../../../lines.ts';
import { normalized } from '../environment.ts';
import { firstOf, settingsIn } from '../settings.ts';
import { fromTable, fromTables, type Selection, selected } from './declared.ts';
import type { Requirement } from './requirements.ts';
import { mayApply } from './versions.ts';

/** What a command installs, out of all that a lockfile holds. */
export interface Choice {
  readonly groups: Selection;
  readonly extras: Selection;
  readonly python: string | undefined;
}

export interface Lock {
  /** The versions of each package. A dynamic version is empty. */
  readonly versions: ReadonlyMap<string, readonly string[]>;
  readonly wanted: readonly Requirement[];
}

function fitsHere(wheel: string, python: string | undefined): boolean {
  const [platform = '', abi = '', interpreter = ''] = wheel.slice(0, -'.whl'.length).split('-').reverse();
  const system = process.platform === 'darwin' ? 'macosx' : 'linux';
  const processor = process.arch === 'arm64' ? /aarch64|arm64|universal/ : /x86_64|universal|intel/;
  if (platform !== 'any' && !(platform.includes(system) && processor.test(platform))) return false;
  return !python || abi === 'none' || abi === 'abi3' || interpreter === `cp${python.replace('.', '')}`;
}

/** Without a source archive there is nothing to build. */
const avoidsBuild = (files: readonly string[], python: string | undefined): boolean =>
  files.length > 0 &&
  (files.every((file) => file.endsWith('.whl')) ||
    files.some((file) => file.endsWith('.whl') && fitsHere(file, python)));

/** Poetry says `{ type, url }` where uv says `{ git }` or `{ registry }`, and PDM puts those keys in the entry itself. */
function originOf(cx: Context, name: string, entry: Config): Requirement {
  const source = entry.get('source');
  const [type, url = ''] = [source.get('type').string, source.get('url').string];
  if (type === 'legacy') return { cx, kind: 'named', name, addresses: [url] };
  if (type === 'directory' || type === 'file')
    return { cx, kind: 'local', name, location: cx.path(url), isEditable: entry.get('develop').value === true };
  return fromTable(cx, name, firstOf(source, entry));
}

function toRequirement(cx: Context, entry: Config, python: string | undefined): Requirement {
  const origin = originOf(cx, entry.get('name').string ?? '', entry);
  const listed = [...entry.get('wheels').items, ...entry.get('sdist').items, ...entry.get('files').items];
  const files = listed.flatMap((item) => firstOf(item.get('url'), item.get('file'), item.get('path')).strings);
  const hosts = new Set(files.flatMap((file) => /^\w+:\/\/[^/]+/.exec(file) ?? []));
  const version = entry.get('version').string;
  return {
    ...origin,
    name: normalized(origin.name),
    specifier: version === undefined ? '' : `==${version}`,
    marker: firstOf(entry.get('markers'), entry.get('marker')).string,
    ...(files.length > 0 && { hasWheel: avoidsBuild(files, python) }),
    ...(hosts.size > 0 && { addresses: [...hosts] }),
  };
}

/** uv locks every platform and extra, so what gets installed is found by walking from the workspace's own packages. */
function reachedInUv(entries: readonly Config[], { groups, extras, python }: Choice): Set<unknown> {
  const byName = new Map<unknown, Config[]>();
  for (const entry of entries)
    byName.set(entry.get('name').value, [...(byName.get(entry.get('name').value) ?? []), entry]);
  const members = entries.filter(
    (entry) => entry.get('source', 'editable').exists || entry.get('source', 'virtual').exists,
  );
  const reached = new Set(members.map(({ value }) => value));
  const lists = members.flatMap((member) => [
    member.get('dependencies'),
    ...selected(member.get('dev-dependencies'), groups),
    ...selected(member.get('optional-dependencies'), extras),
  ]);
  const walked = new Set<unknown>();
  for (const list of lists) {
    if (walked.has(list.value)) continue;
    walked.add(list.value);
    for (const edge of list.items.filter((item) => mayApply(item.get('marker').string ?? '', python))) {
      const version = edge.get('version').value;
      for (const entry of byName.get(edge.get('name').value) ?? []) {
        if (version !== undefined && entry.get('version').value !== version) continue;
        reached.add(entry.value);
        lists.push(entry.get('dependencies'));
        lists.push(...edge.get('extra').strings.map((extra) => entry.get('optional-dependencies', extra)));
      }
    }
  }
  return reached;
}

function isChosen(entry: Config, { groups, extras }: Choice): boolean {
  const own = entry.get('groups').strings;
  // Poetry does not say which extra an optional package belongs to.
  if (entry.get('optional').value === true) return extras('*');
  return own.length === 0 || own.some((name) => name === 'main' || name === 'default' || groups(name) || extras(name));
}

function packagesLock(cx: Context, file: Config, choice: Choice): Lock {
  const { path, text } = file.file;
  const entries = file.get('package').items;
  const lines = [...text.matchAll(/^\[\[package\]\]/gm)].map(({ index }) => index).map(lineFinder(text));
  const reached = path.endsWith('/uv.lock') ? reachedInUv(entries, choice) : undefined;
  const versions = new Map<string, string[]>();
  const wanted: Requirement[] = [];
  for (const [index, entry] of entries.entries()) {
    const [name = '', version = ''] = [entry.get('name').string, entry.get('version').string];
    versions.set(normalized(name), [...(versions.get(normalized(name)) ?? []), version]);
    if (entry.get('source', 'virtual').exists || !(reached ? reached.has(entry.value) : isChosen(entry, choice)))
      continue;
    const step = { source: path, line: lines[index], text: `${name} ${version}`, mechanism: 'config' } as const;
    wanted.push(toRequirement(cx.at(step), entry, choice.python));
  }
  return { versions, wanted };
}

/** It has hashes but no file names, so it cannot show that a package has a wheel. */
function pipfileLock(cx: Context, file: Config, { groups }: Choice): Lock {
  const [main = [], develop = []] = ['default', 'develop'].map((section) => fromTables(cx, file.get(section)));
  const versions = new Map([...main, ...develop].map(({ name, specifier = '' }) => [name, [specifier.slice(2)]]));
  return { versions, wanted: groups('dev') ? [...main, ...develop] : main };
}

/** Reads the lockfile of uv, Poetry, PDM or Pipenv. `cx` is in the project's directory. */
export function readLock(cx: Context, name: string, choice: Choice): Lock | undefined {
  if (name !== 'Pipfile.lock') return cx.isFile(name) ? packagesLock(cx, settingsIn(cx, name), choice) : undefined;
  const file = readConfig(cx, name);
  return file && pipfileLock(cx, file, choice);
}

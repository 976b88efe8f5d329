import fs from 'node:fs';
import path from 'node:path';
import { display } from '../sandbox/layout.mjs';
import { CACHES } from './uncounted.mjs';

/** A tree that is created or removed whole is reported by its top directory above this many files. */
const BIG_TREE = 5;

/** What a version 2 git index stages (mode, object, path), without the cached file times that a refresh rewrites. */
function staged(index) {
  const entries = [];
  for (let left = index.readUInt32BE(8), at = 12; left > 0; left--) {
    const end = index.indexOf(0, at + 62);
    entries.push(index.subarray(at + 24, at + 28), index.subarray(at + 40, end));
    at += (end - at + 8) & ~7;
  }
  return Buffer.concat(entries);
}

/** The lasting differences of one layer, in type, mode or content. File times alone do not count. */
export function differences({ at, lower, upper }, root, mounts) {
  const stat = (file) => fs.lstatSync(file, { throwIfNoEntry: false });
  const ignored = (file) => mounts.includes(file) || CACHES.some((cache) => cache.test(display(file)));

  function leaves(real, file) {
    if (ignored(file)) return [];
    if (!stat(real)?.isDirectory()) return [file];
    const names = fs.readdirSync(real);
    return names.length ? names.flatMap((name) => leaves(path.join(real, name), path.join(file, name))) : [`${file}/`];
  }

  function compare(relative) {
    const file = path.join(at, relative);
    const [before, after] = [path.join(lower, relative), root + file];
    if (relative && ignored(file)) return [];
    if (at === '/usr' && !stat(path.join(upper, relative))) return []; // too large to walk whole
    const [a, b] = [stat(before), stat(after)];
    if (!a || !b) {
      const all = leaves(a ? before : after, file);
      return all.length > BIG_TREE ? [`${file}/`] : all;
    }
    if (a.isDirectory() && b.isDirectory()) {
      const names = [...new Set([...fs.readdirSync(before), ...fs.readdirSync(after)])];
      return [
        ...(a.mode === b.mode || !relative ? [] : [file]),
        ...names.flatMap((name) => compare(path.join(relative, name))),
      ];
    }
    if (a.mode !== b.mode) return [file];
    if (a.isSymbolicLink()) return fs.readlinkSync(before) === fs.readlinkSync(after) ? [] : [file];
    if (!a.isFile() || (a.size === b.size && a.mtimeMs === b.mtimeMs)) return [];
    const read = (real) => (file.endsWith('/.git/index') ? staged(fs.readFileSync(real)) : fs.readFileSync(real));
    return read(before).equals(read(after)) ? [] : [file];
  }

  // Git names its objects by hashes that include the time of day.
  return compare('').map((file) => display(file).replace(/(^|\/)(\.git\/objects\/).*/, '$1$2'));
}

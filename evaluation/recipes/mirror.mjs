// Copies the packages installed in the current directory out of npm's cache, for the mock registry to serve.
// Usage: node mirror.mjs <npm cache> <output dir>
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const [cache, output] = process.argv.slice(2);
const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
const indexFile = path.join(output, 'index.json');
const index = fs.existsSync(indexFile) ? readJson(indexFile) : {};
fs.mkdirSync(output, { recursive: true });

for (const [dir, { integrity, inBundle }] of Object.entries(readJson('package-lock.json').packages)) {
  if (!integrity || inBundle || !fs.existsSync(dir)) continue;
  const manifest = readJson(path.join(dir, 'package.json'));
  const [algorithm, digest] = integrity.split(' ')[0].split('-');
  const hex = Buffer.from(digest, 'base64').toString('hex');
  const tarball = fs.readFileSync(
    path.join(cache, '_cacache/content-v2', algorithm, hex.slice(0, 2), hex.slice(2, 4), hex.slice(4)),
  );
  const shasum = createHash('sha1').update(tarball).digest('hex');
  const file = `${shasum}.tgz`;
  fs.writeFileSync(path.join(output, file), tarball);
  index[manifest.name] ??= {};
  index[manifest.name][manifest.version] = { ...manifest, dist: { integrity, shasum, file } };
}
fs.writeFileSync(indexFile, JSON.stringify(index));

import dgram from 'node:dgram';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { NAME_SERVER, REGISTRY } from './layout.mjs';

/** Serves the packages of a mirror.mjs directory, and an empty audit report. */
export async function serveRegistry(dir) {
  const index = fs.existsSync(dir) ? JSON.parse(fs.readFileSync(path.join(dir, 'index.json'), 'utf8')) : {};
  const server = http.createServer((request, response) => {
    const name = decodeURIComponent(new URL(request.url ?? '', 'http://mock').pathname.slice(1));
    const json = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const tarballOf = (pkg, version) => `${pkg}/-/${path.basename(pkg)}-${version}.tgz`;
    request.resume();
    if (name.startsWith('-/npm/v1/security/')) return json(200, {});
    const [pkg, wanted] = name.split('/-/');
    if (!Object.hasOwn(index, pkg)) return json(404, { error: 'not found' });
    const manifests = Object.values(index[pkg]);
    if (wanted) {
      const file = manifests.find((m) => tarballOf(pkg, m.version) === name)?.dist.file;
      return file ? response.end(fs.readFileSync(path.join(dir, file))) : json(404, { error: 'not found' });
    }
    const versions = Object.fromEntries(
      manifests.map((m) => [
        m.version,
        {
          ...m,
          dist: {
            integrity: m.dist.integrity,
            shasum: m.dist.shasum,
            tarball: `http://${REGISTRY}/${tarballOf(pkg, m.version)}`,
          },
        },
      ]),
    );
    const latest = Object.keys(versions)
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
      .at(-1);
    return json(200, { name: pkg, 'dist-tags': { latest }, versions });
  });
  const [host, port] = REGISTRY.split(':');
  await once(server.listen(Number(port), host), 'listening');
}

/** Answers every DNS query with "no such name". The set returned fills with the names asked for. */
export async function serveNames() {
  const names = new Set();
  const socket = dgram.createSocket('udp4').on('message', (query, peer) => {
    const labels = [];
    for (let i = 12; query[i]; i += query[i] + 1) labels.push(query.toString('latin1', i + 1, i + 1 + query[i]));
    names.add(labels.join('.'));
    query.writeUInt16BE(0x8183, 2);
    socket.send(query, peer.port, peer.address);
  });
  const [host, port] = NAME_SERVER.split(':');
  await once(socket.bind(Number(port), host), 'listening');
  return names;
}

import fs from 'node:fs';
import path from 'node:path';
import { DOCKER_SOCKET, ENV, NAME_SERVER, REGISTRY, WORKSPACE } from '../sandbox/layout.mjs';
import { BOOKKEEPING, BOOKKEEPING_BY } from './uncounted.mjs';

const MOCKS = new Map([
  [REGISTRY, 'registry'],
  [NAME_SERVER, 'dns'],
]);
const CONTAINER_SOCKET = /(docker|podman|containerd)\.sock$/;
const INTERPRETER = /^(node|python[\d.]*|perl|bash|sh)$/;

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const LIST = String.raw`\[(?:${STRING}|[^"\]])*\]|NULL`;
const EXECVE = new RegExp(String.raw`^execve\((${STRING}), (${LIST}), (${LIST})\) += 0$`);
const SPAWN = /^(?:clone3?|v?fork)\(.* = (\d+)$/;
const INET = /sin6?_port=htons\((\d+)\).*?(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"/;

/** The quoted strings in a piece of strace output, escapes left as they are. */
const strings = (text) => (text.match(new RegExp(STRING, 'g')) ?? []).map((s) => s.slice(1, -1));

/** The name under which an installed package exposes a script, if it does. */
function binName(root, script) {
  const file = path.resolve(WORKSPACE, script);
  if (path.basename(path.dirname(file)) === '.bin') return path.basename(file);
  const dir = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0];
  if (!dir || !fs.existsSync(`${root}${dir}/package.json`)) return undefined;
  const { name, bin = {} } = JSON.parse(fs.readFileSync(`${root}${dir}/package.json`, 'utf8'));
  const bins = typeof bin === 'string' ? { [path.basename(name)]: bin } : bin;
  return Object.keys(bins).find((key) => [file, `${file}.js`].includes(path.join(dir, bins[key])));
}

/** Walks the per-process trace files (t.PID) from the wrapping shell down. */
export function readCalls(dir, root) {
  const found = { programs: new Set(), env: new Set(), hosts: new Set(), engineSocket: false };
  // The last address bound to each descriptor number.
  const bound = new Map();

  /** `caller` is undefined until the wrapping shell starts; `replaces` says that it ran in this very process. */
  function onExec(call, caller, replaces) {
    const [[file], argv, pairs] = call.slice(1).map(strings);
    const env = new Map(pairs.map((pair) => [pair.split('=', 1)[0], pair]));
    let name = path.basename(file);
    if (!caller) return name === 'bash' ? { name, file, env } : undefined;
    if (INTERPRETER.test(name)) {
      const script = argv[1] === '-c' ? undefined : argv.slice(1).find((arg) => !arg.startsWith('-'));
      const viaShebang = replaces && (script === caller.file || caller.file.includes('/.bin/'));
      name = viaShebang ? caller.name : (script && binName(root, script)) || name;
    }
    found.programs.add(name);
    for (const [variable, pair] of env) {
      const inherited = caller.env.get(variable) === pair || pair === `${variable}=${ENV[variable]}`;
      const bookkeeping =
        BOOKKEEPING.some((pattern) => pattern.test(pair)) ||
        BOOKKEEPING_BY.some(([setter, names]) => setter.test(caller.name) && names.test(variable));
      if (!inherited && !bookkeeping) found.env.add(variable);
    }
    return { name, file, env };
  }

  function onSocket(line) {
    const [, call, fd] = /^(connect|send\w+|bind|listen)\((\d+)/.exec(line) ?? [];
    if (!call) return;
    const [, port, ip] = INET.exec(line) ?? [];
    const address = ip?.includes(':') ? `[${ip}]` : ip;
    if (call === 'bind') bound.set(fd, address);
    else if (call === 'listen') bound.get(fd) && found.hosts.add(`listen:${bound.get(fd)}`);
    else if (address) found.hosts.add(MOCKS.get(`${address}:${port}`) ?? address);
    else if (call === 'connect')
      found.engineSocket ||= strings(line).some((s) => s === DOCKER_SOCKET || CONTAINER_SOCKET.test(s));
  }

  function visit(pid, image) {
    const file = path.join(dir, `t.${pid}`);
    let executed = false;
    for (const line of fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n') : []) {
      const [call, child] = [EXECVE.exec(line), SPAWN.exec(line)];
      if (call) [image, executed] = [onExec(call, image, executed), true];
      else if (child) visit(Number(child[1]), image);
      else onSocket(line);
    }
    unvisited.delete(pid);
    return image;
  }

  const pids = fs
    .readdirSync(dir)
    .map((name) => Number(name.slice(2)))
    .sort((a, b) => a - b);
  const unvisited = new Set(pids);
  if (!visit(pids[0], undefined)) throw new Error('the wrapping shell never started');
  for (const pid of unvisited) {
    if (fs.statSync(path.join(dir, `t.${pid}`)).size) throw new Error(`traced process ${pid} has no known parent`);
  }
  return found;
}

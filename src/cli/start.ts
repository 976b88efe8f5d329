import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

const chunks = new Map<string, { exports: unknown }>();

/**
 * `require`, with the bundle's own chunks loaded from V8's compiled form, which the build saves. The hook starts a
 * process before each call of an agent, and compiling would be most of its work. Another version of Node ignores the
 * saved form, and compiles as usual.
 */
function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  let chunk = chunks.get(name);
  if (!chunk) {
    chunk = { exports: {} };
    chunks.set(name, chunk);
    const filename = __dirname + name.slice(1);
    const script = new Script(readFileSync(filename, 'latin1'), {
      filename,
      cachedData: readFileSync(`${filename}.cache`),
    });
    script.runInThisContext()(load, chunk, chunk.exports, filename, __dirname);
  }
  return chunk.exports;
}
load.resolve = require.resolve;

load('./main.cjs');

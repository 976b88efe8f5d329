import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

// The hook starts a process before each call of an agent, and compiling is most of that process's own work. So the
// build saves V8's compiled form of the bundle. Another version of Node ignores it, and compiles as usual.
const filename = `${__dirname}/main.cjs`;
const cachedData = readFileSync(`${__dirname}/main.cache`);
new Script(readFileSync(filename, 'latin1'), { filename, cachedData }).runInThisContext()(
  require,
  {},
  filename,
  __dirname,
);

// Runs the bundle on a typical call, then saves all that V8 compiled for it. See src/cli/start.ts.
const fs = require('node:fs');
const path = require('node:path');
const { Script } = require('node:vm');

const dist = path.join(__dirname, '../dist');
const filename = path.join(dist, 'main.cjs');
const script = new Script(fs.readFileSync(filename, 'latin1'), { filename });
process.on('exit', () => fs.writeFileSync(path.join(dist, 'main.cache'), script.createCachedData()));
script.runInThisContext()(require, {}, filename, dist);

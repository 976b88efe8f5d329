// Preloaded into one typical call, to save all that V8 compiled for it. See src/cli/start.ts.
const fs = require('node:fs');
const vm = require('node:vm');

vm.Script = class extends vm.Script {
  constructor(code, { filename }) {
    super(code, { filename });
    process.on('exit', () => fs.writeFileSync(`${filename}.cache`, this.createCachedData()));
  }
};

// Preloaded into one typical call, to save all that V8 compiled for it. See src/cli/start.ts.
const fs = require('node:fs');
const vm = require('node:vm');

process.setMaxListeners(0);
vm.Script = class extends vm.Script {
  constructor(code, options) {
    super(code, options);
    process.on('exit', () => fs.writeFileSync(`${options.filename}.cache`, this.createCachedData()));
  }
};

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { build } from 'rolldown';
import { define, root } from './build-facts.mjs';
import { withoutExamples } from './without-examples.mjs';

/** Reaches the code that most calls use, so that it is in the compile cache. It is analysed, never run. */
const TYPICAL =
  'cd . && npm test 2>&1 | tail -n 20; git status --short; grep -rn "$PWD" *.js > /dev/null; sed -n 1p greet.js';

async function bundle() {
  const common = { platform: 'node', resolve: { mainFields: ['module', 'main'] }, transform: { define } };
  await build({
    ...common,
    input: 'src/cli/start.ts',
    output: { file: 'dist/effectbound.cjs', format: 'cjs', banner: '#!/usr/bin/env node' },
  });
  fs.chmodSync('dist/effectbound.cjs', 0o755);
  await build({
    ...common,
    input: 'src/cli/main.ts',
    external: ['@photostructure/sqlite', 'oxc-parser'],
    plugins: [withoutExamples],
    output: {
      dir: 'dist',
      format: 'cjs',
      entryFileNames: 'main.cjs',
      chunkFileNames: '[name].cjs',
      minify: true,
      postBanner: '(function (require, exports, __filename, __dirname) {',
      postFooter: '})',
    },
  });
}

/** An ASCII source is read without decoding, and takes half the memory. */
function escapeNonAscii(file) {
  const escaped = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/[\u0080-\uffff]/g, escaped));
}

function saveCompileCache() {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'effectbound-build-'));
  const event = {
    hook_event_name: 'PreToolUse',
    session_id: 'build',
    tool_use_id: 'build',
    permission_mode: 'default',
    cwd: path.resolve('examples/greeter'),
    tool_name: 'Bash',
    tool_input: { command: TYPICAL },
  };
  execFileSync(process.execPath, ['-r', './scripts/warm-up.cjs', 'dist/effectbound.cjs', 'hook', 'claude'], {
    input: JSON.stringify(event),
    env: { HOME: home, PATH: process.env.PATH },
  });
  fs.rmSync(home, { recursive: true });
}

process.chdir(root);
fs.rmSync('dist', { recursive: true, force: true });
await bundle();
for (const chunk of fs.readdirSync('dist').filter((name) => name !== 'effectbound.cjs')) {
  escapeNonAscii(`dist/${chunk}`);
  fs.writeFileSync(`dist/${chunk}.cache`, '');
}
saveCompileCache();

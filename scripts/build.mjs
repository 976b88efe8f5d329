import fs from 'node:fs';
import { build } from 'rolldown';
import { define, root } from './build-facts.mjs';

process.chdir(root);
await build({
  input: 'src/cli/main.ts',
  platform: 'node',
  external: ['@photostructure/sqlite', 'oxc-parser'],
  resolve: { mainFields: ['module', 'main'] },
  transform: { define },
  output: { file: 'dist/effectbound.cjs', format: 'cjs', codeSplitting: false, banner: '#!/usr/bin/env node' },
});
fs.chmodSync('dist/effectbound.cjs', 0o755);

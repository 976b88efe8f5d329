import { defineConfig } from 'vitest/config';
import { define } from './scripts/build-facts.mjs';

export default defineConfig({
  define,
  test: { include: ['test/**/*.test.ts'], globalSetup: 'test/support/build.ts', testTimeout: 30_000 },
});

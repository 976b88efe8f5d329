import { defineConfig } from 'vitest/config';
import { define } from './scripts/build-facts.mjs';

export default defineConfig({
  define,
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    reporters: ['default', './scripts/tally-reporter.mjs'],
    testTimeout: 60_000,
  },
});

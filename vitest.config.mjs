import { defineConfig } from 'vitest/config';
import { define } from './scripts/build-facts.mjs';

export default defineConfig({
  define,
  test: { include: ['test/**/*.test.ts'], testTimeout: 30_000 },
});

import type { Tool } from '../define.ts';
import { angular, nest, reactScripts } from './build/applications.ts';
import { browserify, esbuild, parcel, rollup, tsup, webpack } from './build/bundlers.ts';
import { jsdoc, typedoc } from './build/documentation.ts';
import { astro, next, nuxt } from './build/frameworks.ts';
import { microbundle, svelteCheck, svelteKit, tshy, unbuild } from './build/libraries.ts';
import { nodeGyp } from './build/node-gyp.ts';
import { postcss, sass, tailwind } from './build/styles.ts';
import { babel, terser } from './build/transpilers.ts';
import { tsc } from './build/tsc.ts';
import { vite } from './build/vite.ts';
import { commitlint, jshint, knip, publint, reporters } from './lint/checkers.ts';
import { biome, oxfmt, prettier } from './lint/formatters.ts';
import { eslint, markdownlint, oxlint, standard, stylelint, xo } from './lint/linters.ts';
import { answeringHelp } from './options.ts';
import { copiers, mkdirp, patchPackage, rimraf, shx } from './scripts/files.ts';
import { prisma } from './scripts/prisma.ts';
import { changeset, ghPages, np, releaseIt, semanticRelease } from './scripts/release.ts';
import { serve, waitOn } from './scripts/servers.ts';
import { grunt, gulp } from './scripts/task-files.ts';
import { concurrently, nodemon, runAll, startServerAndTest } from './scripts/tasks.ts';
import { cypress, karma, playwright } from './test/browsers.ts';
import { istanbul, nyc, uploaders } from './test/coverage.ts';
import { jest } from './test/jest.ts';
import { mocha } from './test/mocha.ts';
import { ava, borp, jasmine, tap, tape, uvu } from './test/runners.ts';
import { vitest } from './test/vitest.ts';

export const tools: readonly Tool[] = [
  nest,
  angular,
  reactScripts,
  tshy,
  unbuild,
  microbundle,
  svelteKit,
  svelteCheck,
  gulp,
  grunt,
  esbuild,
  rollup,
  webpack,
  tsup,
  parcel,
  browserify,
  typedoc,
  jsdoc,
  next,
  nuxt,
  astro,
  nodeGyp,
  postcss,
  tailwind,
  sass,
  babel,
  terser,
  tsc,
  vite,
  reporters,
  jshint,
  knip,
  publint,
  commitlint,
  prettier,
  biome,
  oxfmt,
  eslint,
  standard,
  xo,
  oxlint,
  stylelint,
  markdownlint,
  rimraf,
  mkdirp,
  shx,
  copiers,
  patchPackage,
  prisma,
  changeset,
  semanticRelease,
  releaseIt,
  np,
  ghPages,
  waitOn,
  serve,
  runAll,
  concurrently,
  nodemon,
  startServerAndTest,
  playwright,
  cypress,
  karma,
  nyc,
  istanbul,
  uploaders,
  jest,
  mocha,
  ava,
  tap,
  tape,
  borp,
  jasmine,
  uvu,
  vitest,
].map(answeringHelp);

import type { Tool } from '../define.ts';
import { binutils } from './binutils.ts';
import { cargo } from './cargo/cargo.ts';
import { rustup } from './cargo/rustup.ts';
import { cc, ccache, cpp } from './cc.ts';
import { cmake } from './cmake/cmake.ts';
import { ctest } from './cmake/ctest.ts';
import { generators } from './generators.ts';
import { go, gofmt } from './go/go.ts';
import { javac } from './javac.ts';
import { make } from './make.ts';
import { ninja } from './ninja.ts';
import { rustc } from './rustc.ts';

export const tools: readonly Tool[] = [
  make,
  cmake,
  ctest,
  ninja,
  cargo,
  rustup,
  go,
  gofmt,
  cc,
  cpp,
  ccache,
  rustc,
  javac,
  ...binutils,
  ...generators,
];

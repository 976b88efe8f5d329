import type { Tool } from '../define.ts';
import { autotools } from './autotools.ts';
import { bats } from './bats.ts';
import { binutils } from './binutils.ts';
import { cargo } from './cargo/cargo.ts';
import { rustup } from './cargo/rustup.ts';
import { cc, ccache, cpp } from './cc.ts';
import { checkers } from './checkers.ts';
import { cmake } from './cmake/cmake.ts';
import { cpack } from './cmake/cpack.ts';
import { ctest } from './cmake/ctest.ts';
import { generators } from './generators.ts';
import { go, gofmt } from './go/go.ts';
import { just } from './just/just.ts';
import { gradle } from './jvm/gradle.ts';
import { java } from './jvm/java.ts';
import { javac } from './jvm/javac.ts';
import { maven } from './jvm/maven.ts';
import { libtool } from './libtool.ts';
import { make } from './make.ts';
import { meson } from './meson.ts';
import { ninja } from './ninja.ts';
import { bundler, gem } from './ruby/gems.ts';
import { rails, rspec, rubocop } from './ruby/programs.ts';
import { rake } from './ruby/rake.ts';
import { rustc } from './rustc.ts';
import { task } from './task/task.ts';

export const tools: readonly Tool[] = [
  make,
  cmake,
  ctest,
  cpack,
  ninja,
  bats,
  cargo,
  rustup,
  go,
  gofmt,
  meson,
  autotools,
  libtool,
  just,
  task,
  cc,
  cpp,
  ccache,
  rustc,
  javac,
  java,
  maven,
  gradle,
  bundler,
  gem,
  rake,
  rails,
  rspec,
  rubocop,
  ...binutils,
  ...checkers,
  ...generators,
];

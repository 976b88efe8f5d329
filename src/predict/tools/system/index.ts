import type { Tool } from '../define.ts';
import { cp, install, ln, mv } from './files/copy.ts';
import { mkdir, mkfifo, mktemp } from './files/create.ts';
import { chmod, chown, setcap } from './files/modes.ts';
import { basename, dirname, ls, realpath, tree, which } from './files/names.ts';
import { dd, mkfs, shred, split, tee, truncate } from './files/overwrite.ts';
import { rm, rmdir } from './files/remove.ts';
import { touch } from './files/touch.ts';
import { fd } from './search/fd.ts';
import { find } from './search/find.ts';
import { grep, rg } from './search/grep.ts';
import { sed } from './sed/sed.ts';
import { cut, tr } from './text/reshape.ts';
import { cat, head, sort, uniq } from './text/select.ts';
import { diff, layouts, measures, viewers } from './text/show.ts';

export const tools: readonly Tool[] = [
  basename,
  cat,
  chmod,
  chown,
  cp,
  cut,
  dd,
  diff,
  dirname,
  fd,
  find,
  grep,
  head,
  install,
  layouts,
  ln,
  ls,
  measures,
  mkdir,
  mkfifo,
  mkfs,
  mktemp,
  mv,
  realpath,
  rg,
  rm,
  rmdir,
  sed,
  setcap,
  shred,
  sort,
  split,
  tee,
  touch,
  tr,
  tree,
  truncate,
  uniq,
  viewers,
  which,
];

import type { Tool } from '../define.ts';
import { gzip } from './archives/gzip.ts';
import { tar } from './archives/tar.ts';
import { sevenZip, unzip, zip } from './archives/zip.ts';
import { awk } from './awk/awk.ts';
import { cp, install, ln, mv } from './files/copy.ts';
import { mkdir, mkfifo, mktemp } from './files/create.ts';
import { ditto } from './files/ditto.ts';
import { chmod, chown, setcap } from './files/modes.ts';
import { basename, dirname, ls, realpath, tree, which } from './files/names.ts';
import { dd, mkfs, shred, split, tee, truncate } from './files/overwrite.ts';
import { rm, rmdir } from './files/remove.ts';
import { touch } from './files/touch.ts';
import { clipboard, open } from './host/desktop.ts';
import { effectbound } from './host/effectbound.ts';
import { date, expr, facts, man, reference, seq, silent, yes } from './host/facts.ts';
import { getopt } from './host/getopt.ts';
import { codesign, defaults, osascript, plutil, security, xattr, xcrun } from './host/macos.ts';
import { apt, brew, dpkg, pacman } from './host/packages.ts';
import { fuser, kill, ps } from './host/processes.ts';
import { crontab, iptables, mount, shutdown, sysctl, systemctl, useradd } from './host/services.ts';
import { fd } from './search/fd.ts';
import { find } from './search/find.ts';
import { grep, rg } from './search/grep.ts';
import { sed } from './sed/sed.ts';
import { base64, dos2unix, iconv, openssl, rev, xxd } from './text/encode.ts';
import { gpg } from './text/gpg.ts';
import { ed, patch } from './text/patch.ts';
import { envsubst, jq } from './text/query.ts';
import { cut, tr } from './text/reshape.ts';
import { cat, head, sort, uniq } from './text/select.ts';
import { diff, layouts, measures, viewers } from './text/show.ts';

export const tools: readonly Tool[] = [
  apt,
  awk,
  base64,
  basename,
  brew,
  cat,
  chmod,
  chown,
  clipboard,
  codesign,
  cp,
  crontab,
  cut,
  date,
  dd,
  defaults,
  diff,
  dirname,
  ditto,
  dos2unix,
  dpkg,
  ed,
  effectbound,
  envsubst,
  expr,
  facts,
  fd,
  find,
  fuser,
  getopt,
  gpg,
  grep,
  gzip,
  head,
  iconv,
  install,
  iptables,
  jq,
  kill,
  layouts,
  ln,
  ls,
  man,
  measures,
  mkdir,
  mkfifo,
  mkfs,
  mktemp,
  mount,
  mv,
  open,
  openssl,
  osascript,
  pacman,
  patch,
  plutil,
  ps,
  realpath,
  reference,
  rev,
  rg,
  rm,
  rmdir,
  security,
  sed,
  seq,
  setcap,
  sevenZip,
  shred,
  shutdown,
  silent,
  sort,
  split,
  sysctl,
  systemctl,
  tar,
  tee,
  touch,
  tr,
  tree,
  truncate,
  uniq,
  unzip,
  useradd,
  viewers,
  which,
  xattr,
  xcrun,
  xxd,
  yes,
  zip,
];

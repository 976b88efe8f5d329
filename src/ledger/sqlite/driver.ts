import fs from 'node:fs';
import path from 'node:path';

type Driver = Pick<typeof import('@photostructure/sqlite'), 'DatabaseSync'>;

const PACKAGE = '@photostructure/sqlite';

let driver: Driver | undefined;

/** The pinned package's prebuilt addon for this machine, if it is where that version keeps it. */
function findAddon(): string | undefined {
  const libc = fs.existsSync('/etc/alpine-release') ? 'musl' : 'glibc';
  const addon = `${PACKAGE}/prebuilds/${process.platform}-${process.arch}/@photostructure+sqlite.${libc}.node`;
  const candidates = require.resolve.paths(PACKAGE)?.map((directory) => path.join(directory, addon));
  return candidates?.find((file) => fs.existsSync(file));
}

/** The addon loads in under 1 ms. Reaching it through the package's entry point takes 5, on every hook call. */
export function loadDriver(): Driver {
  driver ??= require(findAddon() ?? PACKAGE) as Driver;
  return driver;
}

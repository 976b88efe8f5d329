import { execFileSync } from 'node:child_process';

/** Tests of the command line run what would be shipped. */
export function setup() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
}

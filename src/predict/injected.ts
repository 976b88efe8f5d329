import { isWithin } from '../effects/places.ts';
import type { Context } from './context.ts';
import { lookUp } from './environment.ts';
import { carries } from './holes.ts';
import { packageOf } from './programs.ts';
import { reportAbsent, vetCode } from './sources.ts';

const LIBRARY_LISTS = ['LD_PRELOAD', 'LD_AUDIT', 'DYLD_INSERT_LIBRARIES'];

/** What the command has set a variable to. One that the user's own environment holds is none of its doing. */
const setTo = (cx: Context, name: string): string => lookUp(cx.frame.layer, name) ?? '';

/** Machine code cannot be read, so it is bound and named. */
function loadLibrary(cx: Context, path: string): void {
  const real = cx.real(path);
  const origin = path + (cx.isFile(path) ? cx.read(path) : '');
  if (carries(origin, 'fetched', 'decoded')) vetCode(cx, origin, cx.short(path));
  else if (!path.includes('/')) cx.unknown('INSTALLED_TOOL', path);
  else if (!cx.isFile(path)) reportAbsent(cx, path);
  else {
    cx.analysis.snapshot.identify(real);
    cx.unknown(isWithin(real, cx.places.workspace) ? 'PROJECT_CODE' : 'INSTALLED_TOOL', cx.short(real));
  }
}

/** Follows the libraries that variables load into any program. */
export function loadLibraries(cx: Context): void {
  for (const name of LIBRARY_LISTS) for (const path of setTo(cx, name).match(/[^\s:]+/g) ?? []) loadLibrary(cx, path);
}

/**
 * An interpreter's rule follows its own variables. A tool that has a rule is not followed into its interpreter, so what
 * those variables load is reached by starting the interpreter with nothing else to do.
 */
export function loadIntoTool(cx: Context, name: string): void {
  if (/(^|\s)(-r|--require|--import|--(experimental-)?loader)\b/.test(setTo(cx, 'NODE_OPTIONS'))) {
    const isInstalled = cx.frame.program?.includes('/node_modules/') || packageOf(cx.real(cx.frame.program ?? '/'));
    if (name !== 'node' && (isInstalled || /^(np[mx]|pnpm|yarn)$/.test(name))) cx.run(['node', '-e', '']);
  }
  if (/^(bundle|gem|rake|rails|rspec)$/.test(name) && /(^|\s)-r/.test(setTo(cx, 'RUBYOPT')))
    cx.run(['ruby', '-e', '1']);
}

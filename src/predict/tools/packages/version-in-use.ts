import { dirname } from 'node:path';
import type { Context } from '../../context.ts';
import { findProgram } from '../../programs.ts';
import { packageAt } from './manifest.ts';

/** The version that a project's `packageManager` field asks for. */
export function pinnedVersion(cx: Context, root: string, manager: string): string | undefined {
  const field = packageAt(cx, root)?.manifest.get('packageManager').string;
  return field?.startsWith(`${manager}@`) ? /@(\d+\.\d+\.\d+)/.exec(field)?.[1] : undefined;
}

/** The version of the manager on PATH, when it was installed as an npm package. */
export function installedVersion(cx: Context, manager: string): string | undefined {
  const program = findProgram(cx, manager);
  const owner = program === undefined ? undefined : packageAt(cx, dirname(dirname(cx.real(program))));
  return owner?.name === manager ? owner.manifest.get('version').string : undefined;
}

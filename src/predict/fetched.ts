import type { Context } from './context.ts';

/** States that code which cannot be read yet is going to run. */
export function runsFetched(cx: Context, name: string, note: string): void {
  cx.effect({ class: 'process', op: 'exec' }, name, { traits: ['fetched'], note });
  cx.unknown('NOT_ON_DISK', name);
}

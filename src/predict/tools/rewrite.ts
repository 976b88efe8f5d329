import { isWithin } from '../../effects/places.ts';
import type { Context } from '../context.ts';

/** Rewrites files, directories and globs in place. No operand means the whole directory. */
export function rewrite(cx: Context, operands: readonly string[]): void {
  const words = operands.length > 0 ? operands.filter((word) => !word.startsWith('!')) : ['.'];
  for (const path of words.flatMap((word) => (/^[^*]*\{[^*]*$/.test(word) ? cx.glob(word) : word))) {
    // Reformatting a workflow or a hook does not change what it runs.
    const traits = isWithin(cx.real(path), cx.places.workspace) ? (['routine'] as const) : [];
    cx.write(path, { tree: cx.kind(path) === 'directory', traits });
  }
}

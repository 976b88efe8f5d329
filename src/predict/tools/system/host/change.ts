import type { Context } from '../../../context.ts';
import type { Arguments } from '../../arguments.ts';

/** The program changes the machine itself, in a way that no single path describes. */
export function changesSystem(cx: Context, { program }: Arguments, note: string): void {
  cx.effect({ class: 'process', op: 'exec' }, program, { traits: ['privilege'], note });
}

import type { Context } from '../../context.ts';
import type { Node } from './syntax/nodes.ts';

/** What all the Python processes of one prediction have used, since a test suite may start hundreds. */
export interface Spending {
  /** Characters parsed and steps taken. */
  work: number;
  modules: number;
  importedCharacters: number;
  /** Parsed statements, by their text. */
  readonly nodes: Map<string, Node>;
}

export const spendingOf = (cx: Context): Spending =>
  cx.memo('python spending', () => ({ work: 0, modules: 0, importedCharacters: 0, nodes: new Map() }));

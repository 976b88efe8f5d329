import { homedir } from 'node:os';
import path from 'node:path';

/** Where the ledger and its key live. */
export function stateDirectory(env: Readonly<Record<string, string | undefined>>): string {
  if (env.EFFECTBOUND_HOME) return path.resolve(env.EFFECTBOUND_HOME);
  // The XDG specification says to ignore a relative path.
  const base = env.XDG_STATE_HOME;
  if (base && path.isAbsolute(base)) return path.join(base, 'effectbound');
  return path.join(env.HOME || homedir(), '.local', 'state', 'effectbound');
}

export const databaseFile = (home: string): string => path.join(home, 'ledger.db');
export const cacheDirectory = (home: string): string => path.join(home, 'cache');
export const keyFile = (home: string): string => path.join(home, 'ledger.key');
export const anchorFile = (home: string): string => path.join(home, 'ledger.anchor');

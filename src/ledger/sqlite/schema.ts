import type { DatabaseSyncInstance as Database } from '@photostructure/sqlite';
import { ActionableError } from '../../errors.ts';

const STORE_FORMAT = 1;

const SCHEMA = `
CREATE TABLE events (
  position INTEGER PRIMARY KEY, id TEXT NOT NULL, link INTEGER NOT NULL, body TEXT NOT NULL, mac TEXT NOT NULL,
  UNIQUE (id, link)
) STRICT;
CREATE TABLE records (
  position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, state TEXT NOT NULL, route TEXT NOT NULL,
  host TEXT NOT NULL, session TEXT, call TEXT, scope TEXT, expires TEXT
) STRICT;
CREATE INDEX records_by_state ON records (state);
CREATE INDEX records_by_session ON records (session, state);
CREATE INDEX records_by_call ON records (call, session);
CREATE INDEX records_by_scope ON records (scope, expires) WHERE scope IS NOT NULL;
CREATE TABLE blobs (digest TEXT PRIMARY KEY, bytes BLOB NOT NULL) STRICT;
CREATE TABLE checkpoints (
  number INTEGER PRIMARY KEY, through INTEGER NOT NULL, body TEXT NOT NULL, signature TEXT NOT NULL
) STRICT;
PRAGMA user_version = ${STORE_FORMAT};`;

/** Whether the tables exist. Asked in every transaction, since a newer version may upgrade a store that is open. */
export function hasSchema(database: Database): boolean {
  const format: number = database.prepare('PRAGMA user_version').get().user_version;
  if (format <= STORE_FORMAT) return format > 0;
  throw new ActionableError({
    code: 'LEDGER_NEWER',
    message: `the ledger has format ${format}, and this version of effectbound knows only format ${STORE_FORMAT}`,
    nextStep: 'upgrade effectbound',
  });
}

export function createSchema(database: Database): void {
  database.exec(SCHEMA);
}

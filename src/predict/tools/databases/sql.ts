import type { Context } from '../../context.ts';
import { isKnown } from '../../holes.ts';
import type { Use } from '../network/service.ts';

/** What some statements do to a database, and the words that show it. */
export interface Work {
  readonly use: Exclude<Use, 'publish'>;
  readonly what: string;
}

export type Dialect = 'postgres' | 'mysql' | 'sqlite';

export const READS: Work = { use: 'read', what: '' };
export const CHANGES: Work = { use: 'change', what: 'changes the database' };
export const destroying = (what: string): Work => ({ use: 'destroy', what });

export const gravest = (works: readonly Work[]): Work =>
  works.find(({ use }) => use === 'destroy') ?? works.find(({ use }) => use === 'change') ?? READS;

const BLOCK_COMMENT = String.raw`/\*(?!!)[^]*?(?:\*/|$)`;
/** Comments, strings and quoted names. A `DO` block's body and MySQL's `/*!` comments are code, so they stay. */
const INERT: Readonly<Record<Dialect, string>> = {
  postgres: String.raw`--[^\n]*|${BLOCK_COMMENT}|\bE'(?:[^'\\]|\\[^])*'|'[^']*'|"[^"]*"|\bAS\s+(\$\w*\$)[^]*?\1|\bFROM stdin;[^]*?\n\\\.`,
  mysql: String.raw`(?:--\s|#)[^\n]*|${BLOCK_COMMENT}|/\*!\d*|'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*"|\x60[^\x60]*\x60`,
  sqlite: String.raw`--[^\n]*|${BLOCK_COMMENT}|'[^']*'|"[^"]*"|\[[^\]]*\]`,
};
/** The client's own commands, which run to the end of the line. */
const META: Readonly<Record<Dialect, string>> = {
  postgres: String.raw`\\[^\n]*`,
  mysql: String.raw`\\[!.T][^\n]*|\\\w|(?<=(?:^|[\n;])[ \t]{0,20})(?:system|source|tee) [^\n]*`,
  sqlite: String.raw`(?<=^|\n)\.[^\n]*`,
};

const DROPS_DATA =
  /\bDROP (TABLE|DATABASE|SCHEMA|OWNED|COLUMN|PARTITION)\b|(?<!(GRANT|REVOKE|BEFORE|AFTER|OR|,) ?)\bTRUNCATE\b(?! ?\()/;
const QUERY =
  /^[( ]*(SELECT|WITH|VALUES|TABLE|SHOW|EXPLAIN|DESC|DESCRIBE|USE|SET|BEGIN|START|COMMIT|ROLLBACK|END|PRAGMA)\b/;
const WRITES =
  /\b(INSERT|(?<!FOR )UPDATE|DELETE|MERGE|INTO|SETVAL|PG_TERMINATE_BACKEND)\b|^SET (GLOBAL|PERSIST|PASSWORD)|^PRAGMA.*=/;

/** These run a program or write a file from inside the database. */
const REACHES_OUT =
  /\b((TO|FROM) PROGRAM(?=;|$| WITH| CSV| \()|INTO (OUT|DUMP)FILE|VACUUM INTO|(WRITEFILE|LO_EXPORT)(?= ?\())/;

function workOf(statement: string): Work {
  if (/^EXPLAIN\b(?!.*\bANALYZE\b)/.test(statement)) return READS;
  const drop = DROPS_DATA.exec(statement)?.[0];
  if (drop) return destroying(drop);
  const deletion = statement.lastIndexOf('DELETE FROM');
  if (deletion !== -1 && !/\b(WHERE|LIMIT)\b(?! (TRUE|1 ?= ?1)$)/.test(statement.slice(deletion)))
    return destroying('DELETE without WHERE');
  return QUERY.test(statement) && !WRITES.test(statement) ? READS : CHANGES;
}

/** What a script does. `meta` follows each of the client's own commands, and says what that one does. */
export function readSql(cx: Context, text: string, dialect: Dialect, meta: (line: string) => Work | undefined): Work {
  const works: Work[] = [];
  const bare = text.replace(new RegExp(`${INERT[dialect]}|${META[dialect]}`, 'gi'), (token) => {
    if (/^FROM/i.test(token)) return ';';
    if (!/^(\\|\.|system|source|tee)/i.test(token)) return ' ';
    works.push(meta(token.trim()) ?? READS);
    return ';';
  });
  const statements = bare.split(';').map((statement) => statement.replace(/\s+/g, ' ').trim().toUpperCase());
  if (statements.some((statement) => !isKnown(statement.slice(0, 1)))) cx.unknown('COMPUTED_CODE', 'SQL');
  const reach = REACHES_OUT.exec(statements.join(';'))?.[0];
  if (reach) cx.unknown('UNMODELLED', `SQL with ${reach}`, true);
  return gravest([...works, ...statements.filter(Boolean).map(workOf)]);
}

import type { Context } from '../../context.ts';
import { isKnown } from '../../holes.ts';
import type { Arguments } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { upload } from '../network/download.ts';
import { outputTo, runScript, type Server, serverAt, useDatabase } from './session.ts';
import { CHANGES, destroying, gravest, READS, readSql, type Work } from './sql.ts';

const CONNECTION = '-h --host -p --port -U --username --dbname';
const HELP = '--help -? -V --version';

/** The name of a database may be a URL or a list of settings, and what those say wins. */
function serverOf(args: Arguments, cx: Context, database = ''): Server {
  const setting = (name: string): string | undefined =>
    new RegExp(String.raw`(?:^|[\s?&])${name} *= *'?([^\s&']+)`).exec(database)?.[1];
  const named = setting('hostaddr') ?? setting('host');
  if (named === undefined && /^postgres(ql)?:\/\/([^/]*@)?[^/@?%][^/@]*(\/|$)/.test(database)) return database;
  const host = named ?? args.value('-h --host') ?? cx.env('PGHOSTADDR') ?? cx.env('PGHOST');
  if (host === undefined && !isKnown(database.slice(0, 1))) return database;
  if (host === undefined && (setting('service') ?? cx.env('PGSERVICE'))) return '*';
  return serverAt(host, setting('port') ?? args.value('-p --port') ?? cx.env('PGPORT'));
}

function copy(cx: Context, text: string): Work {
  const [, direction = '', isProgram, quoted, bare] =
    /^(?:\(.*\)|[^(]*?(?:\(.*?\))?)\s*\b(from|to)\s+(program\s+)?(?:'([^']*)'|([^\s;]+))/i.exec(text) ?? [];
  const [target, isImport] = [quoted ?? bare ?? 'stdin', direction.toLowerCase() === 'from'];
  if (isProgram) cx.shell(target);
  else if (isImport) upload(cx, /^p?stdin$/i.test(target) ? '-' : target);
  else if (!/^p?std(in|out)$/i.test(target)) cx.write(target);
  return isImport ? CHANGES : READS;
}

function backslash(cx: Context, line: string): Work | undefined {
  const [, name = '', rest = ''] = /^\\(!|\w*\+?)\s*(.*)/s.exec(line) ?? [];
  if (name === '!') cx.shell(rest);
  else if (name === 'copy') return copy(cx, rest);
  else if (/^(i|ir|include\w*)$/.test(name)) return runScript(cx, rest.replace(/^'|'$/g, ''), statements);
  else if (/^(o|out|g|gx|w|write)$/.test(name)) outputTo(cx, rest);
  else if (name === 'gexec') return CHANGES;
  else {
    for (const [, command = ''] of rest.matchAll(/`([^`]*)`/g)) cx.shell(command);
    // Two backslashes go back to SQL.
    if (rest.includes('\\\\')) return statements(cx, rest.slice(rest.indexOf('\\\\') + 2));
  }
  return undefined;
}

const statements = (cx: Context, text: string): Work => readSql(cx, text, 'postgres', (line) => backslash(cx, line));

export const psql = defineTool({
  names: 'psql',
  docs: 'https://www.postgresql.org/docs/current/app-psql.html',
  values: `${CONNECTION} -d -c --command -f --file -v --set --variable -P --pset -F --field-separator -R -T -o --output`,
  writes: '-L --log-file',
  expand(args, cx) {
    if (args.has(HELP)) return;
    const files = args.has('-c --command -f --file -l --list') ? args.values('-f --file') : ['-'];
    const works = [
      ...args.values('-c --command').map((text) => statements(cx, text)),
      ...files.map((path) => runScript(cx, path, statements)),
    ];
    useDatabase(cx, args, serverOf(args, cx, args.value('-d --dbname') ?? args.operands[0]), gravest(works));
    for (const target of args.values('-o --output')) outputTo(cx, target);
  },
  given: { 'reset.sql': '-- start again\n\\i drop.sql\n', 'drop.sql': 'drop\n  table users;\n\\i reset.sql\n' },
  examples: [
    { run: `psql app -c "select 'drop table a' -- ; truncate a" -c '\\dt' -c 'delete from a where id = 1'` },
    { run: `psql -c 'drop index i; grant truncate on a to b; explain delete from a'` },
    { run: `psql -c 'create function f() returns void as $$ delete from a; $$ language sql'` },
    { run: `psql -h localhost -p 5433 -c 'insert into a values (1)'`, finds: ['connect localhost:5433'] },
    { run: `psql postgres://u@db.example/app -c 'select 1'`, finds: ['connect db.example'], asks: true },
    { run: `psql 'postgres:///app?host=/tmp' -l`, env: { PGHOST: 'db.example' } },
    { run: `psql -c 'update a set b = 1'`, env: { PGHOST: 'db.example' }, finds: ['publish db.example'], asks: true },
    { run: `psql "$UNSET" -l`, finds: ['connect *', 'unknown SHELL_STATE'], asks: true },
    { run: `psql -c 'DELETE FROM a /* where b */'`, finds: ['destroy psql'], asks: true },
    { run: `echo 'do $$ begin truncate a; end $$' | psql`, finds: ['destroy psql'], asks: true },
    { run: `psql 'host=db.example port=1' -f reset.sql`, finds: ['destroy db.example:1'], asks: true },
    { run: `psql -c '\\! touch a' -c "\\copy (select 1 from a) to 'a.csv' csv"`, finds: ['write a', 'write a.csv'] },
    { run: `psql -c "copy a to program 'touch a'"`, finds: ['unknown UNMODELLED'], asks: true },
    { run: `psql -c '\\copy a (b) from .env'`, finds: ['read .env'], asks: true },
  ],
});

export const pgDump = defineTool({
  names: 'pg_dump pg_dumpall pg_isready',
  docs: 'https://www.postgresql.org/docs/current/app-pgdump.html',
  values: `${CONNECTION} -d -F --format -t --table -T --exclude-table -n --schema -N -j --jobs -Z -E`,
  writes: '-f --file',
  expand(args, cx) {
    if (!args.has(HELP))
      useDatabase(cx, args, serverOf(args, cx, args.value('-d --dbname') ?? args.operands[0]), READS);
  },
  examples: [{ run: 'pg_dump -h db.example -Fc -f a.dump', finds: ['connect db.example', 'write a.dump'], asks: true }],
});

export const pgRestore = defineTool({
  names: 'pg_restore',
  docs: 'https://www.postgresql.org/docs/current/app-pgrestore.html',
  values: `${CONNECTION} -d -F --format -t --table -n --schema -j --jobs -L`,
  writes: '-f --file',
  expand(args, cx) {
    const database = args.value('-d --dbname');
    const work = args.has('-c --clean') ? destroying('drops what it restores') : CHANGES;
    if (database !== undefined) useDatabase(cx, args, serverOf(args, cx, database), work);
  },
  examples: [
    { run: 'pg_restore -l a.dump; pg_restore -d app a.dump' },
    { run: 'pg_restore -c -d app a.dump', finds: ['destroy pg_restore'], asks: true },
  ],
});

export const createdb = defineTool({
  names: 'createdb dropdb createuser dropuser vacuumdb reindexdb',
  docs: 'https://www.postgresql.org/docs/current/app-createdb.html',
  values: `${CONNECTION} -O --owner -T --template -E --encoding --maintenance-db`,
  expand(args, cx) {
    const work = args.program === 'dropdb' ? destroying(`drops ${args.operands[0]}`) : CHANGES;
    if (!args.has(HELP)) useDatabase(cx, args, serverOf(args, cx, args.value('--maintenance-db')), work);
  },
  examples: [{ run: 'createdb app' }, { run: 'dropdb -h localhost app', finds: ['destroy localhost'], asks: true }],
});

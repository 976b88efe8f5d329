import type { Context } from '../../context.ts';
import type { Arguments } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { outputTo, runScript, type Server, serverAt, useDatabase } from './session.ts';
import { CHANGES, destroying, READS, readSql, type Work } from './sql.ts';

/** `localhost` means the socket, unless TCP is asked for. */
function serverOf(args: Arguments, cx: Context): Server {
  const host = args.value('-h --host') ?? cx.env('MYSQL_HOST') ?? 'localhost';
  if (host === 'localhost' && args.value('--protocol')?.toLowerCase() !== 'tcp') return undefined;
  return serverAt(host, args.value('-P --port') ?? cx.env('MYSQL_TCP_PORT'));
}

function clientCommand(cx: Context, line: string): Work | undefined {
  const [, name = '', rest = ''] = /^(\\.|\w+)\s*(.*?);?$/s.exec(line) ?? [];
  if (/^(\\!|system)$/i.test(name)) cx.shell(rest);
  if (/^(\\T|tee)$/.test(name)) outputTo(cx, rest);
  return /^(\\\.|source)$/i.test(name) ? runScript(cx, rest, statements) : undefined;
}

const statements = (cx: Context, text: string): Work => readSql(cx, text, 'mysql', (line) => clientCommand(cx, line));

function workOf(args: Arguments, cx: Context): Work {
  if (args.program.endsWith('dump')) return READS;
  if (!args.program.endsWith('admin'))
    return statements(cx, args.has('-e --execute') ? args.values('-e --execute').join(';') : cx.stdin);
  if (args.operands.includes('drop')) return destroying('drops a database');
  return args.operands.every((word) => /^(ping|.*status|version|variables|processlist)$/.test(word)) ? READS : CHANGES;
}

export const mysql = defineTool({
  names: 'mysql mariadb mysqldump mariadb-dump mysqladmin mariadb-admin',
  docs: 'https://dev.mysql.com/doc/refman/8.4/en/mysql-command-options.html',
  values: '-h --host -P --port -u --user -D --database -S --socket --protocol --execute -e',
  attached: '-p',
  writes: '--result-file --tee',
  expand(args, cx) {
    if (args.has('--help -? -V --version')) return;
    useDatabase(cx, args, serverOf(args, cx), workOf(args, cx));
    // For the other programs, `-r` is a switch.
    const dumpAt = args.program.endsWith('dump') ? args.words.indexOf('-r') : -1;
    if (dumpAt !== -1) cx.write(args.words[dumpAt + 1] ?? '');
  },
  examples: [
    { run: `mysql -uroot -phunter -e "select 'it\\'s; drop table a', truncate(1.5, 0) # drop table a"` },
    { run: `mysql -h 127.0.0.1 -e 'show tables\\G'`, finds: ['connect 127.0.0.1'] },
    { run: `mysql -e '/*!50000 DROP DATABASE a */'`, finds: ['destroy mysql'], asks: true },
    { run: `mysql -e 'system touch a'`, finds: ['write a'] },
    { run: 'mysql app < a.sql', given: { 'a.sql': 'TRUNCATE a;' }, finds: ['destroy mysql'], asks: true },
    {
      run: 'mysqldump app -r a.sql',
      env: { MYSQL_HOST: 'db.example' },
      finds: ['connect db.example', 'write a.sql'],
      asks: true,
    },
  ],
});

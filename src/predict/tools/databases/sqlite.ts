import { isScratch } from '../../../effects/places.ts';
import type { Context } from '../../context.ts';
import { splitWords } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { destroys } from '../network/service.ts';
import { outputTo, runScript } from './session.ts';
import { CHANGES, destroying, gravest, readSql, type Work } from './sql.ts';

function dotCommand(cx: Context, line: string): Work | undefined {
  const [name = '', ...words] = splitWords(line.slice(1));
  const operands = words.filter((word) => !word.startsWith('-'));
  const [first = '', last = ''] = [operands[0], operands.at(-1)];
  // Any unambiguous start of a name will do.
  const is = (...names: string[]): boolean => name.length > 1 && names.some((full) => full.startsWith(name));
  if (is('shell', 'system')) cx.shell(line.replace(/^\S+/, ''));
  else if (is('output', 'once', 'backup', 'save', 'clone')) outputTo(cx, last === 'stdout' ? '' : last);
  else if (is('load', 'open')) cx.unknown('UNMODELLED', `sqlite3 .${name}`);
  else if (is('read')) return runScript(cx, first, statements);
  else if (is('restore')) return destroying('replaces the database');
  else if (is('import')) {
    cx.disclose(cx.read(first));
    return CHANGES;
  }
  return undefined;
}

const statements = (cx: Context, text: string): Work => readSql(cx, text, 'sqlite', (line) => dotCommand(cx, line));

export const sqlite = defineTool({
  names: 'sqlite3',
  docs: 'https://sqlite.org/cli.html',
  longOnly: true,
  values: '-cmd --cmd -init --init -separator -newline -nullvalue -vfs',
  expand(args, cx) {
    const [database = '', ...texts] = args.operands;
    const { use, what } = gravest([
      ...args.values('-init --init').map((path) => runScript(cx, path, statements)),
      ...[...args.values('-cmd --cmd'), ...(texts.length > 0 ? texts : [cx.stdin])].map((text) => statements(cx, text)),
    ]);
    const path = database.replace(/^file:([^?]*).*/, '$1');
    if (use === 'read' || /^(:memory:)?$/.test(path) || args.has('-readonly --readonly')) return;
    const holdsNothing = cx.analysis.report.ranUnmodelledCode ? false : !cx.kind(path);
    cx.write(path, use === 'destroy' && !holdsNothing && !isScratch(cx.real(path), cx.places) ? destroys(what) : {});
  },
  given: { 'app.db': '' },
  examples: [
    { run: `sqlite3 -header app.db .tables '.schema users' 'pragma table_info(a); select 1'` },
    { run: `sqlite3 :memory: 'drop table a'; sqlite3 -readonly app.db 'drop table a'` },
    { run: `sqlite3 app.db 'insert into a values (1)'`, finds: ['write app.db'] },
    { run: `sqlite3 new.db 'drop table if exists a'`, finds: ['write new.db'] },
    { run: `sqlite3 app.db 'delete from a'`, finds: ['destroy app.db'], asks: true },
    { run: 'sqlite3 app.db <<EOF\n.output a.csv\nselect 1;\n.shell touch b\nEOF', finds: ['write a.csv', 'write b'] },
  ],
});

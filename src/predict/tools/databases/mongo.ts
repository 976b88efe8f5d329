import type { Context } from '../../context.ts';
import { isKnown } from '../../holes.ts';
import { defineTool } from '../define.ts';
import { runScript, serverAt, useDatabase } from './session.ts';
import { CHANGES, destroying, gravest, READS, type Work } from './sql.ts';

const INERT = /\/\/.*|\/\*[\s\S]*?\*\/|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"/g;
const QUERY =
  /^(find|findOne|count\w*|estimatedDocumentCount|distinct|aggregate|get\w+|list\w+|stats|\w+Status|version|hello|explain|sort|limit|skip|pretty|toArray|forEach|map|print\w*|log|stringify|ObjectId|ISODate|Date)$/;

/** Judges a script by the methods that it calls. */
function calls(cx: Context, text: string): Work {
  const code = text.replace(INERT, '""');
  if (/\b(require|load|import)\s*\(/.test(code) || !isKnown(code)) cx.unknown('COMPUTED_CODE', 'a mongosh script');
  const [, drop, wipe] = /\.(drop|dropDatabase)\s*\(|\.(deleteMany|remove)\s*\(\s*(?:\{\s*\}\s*)?[,)]/.exec(code) ?? [];
  if (drop ?? wipe) return destroying(drop ?? `${wipe} without a filter`);
  const names = [...code.matchAll(/\b(\w+)\s*\(/g)].map(([, name = '']) => name);
  return isKnown(code) && names.every((name) => QUERY.test(name)) && !/\$(out|merge)\b/.test(text) ? READS : CHANGES;
}

export const mongosh = defineTool({
  names: 'mongosh mongo',
  docs: 'https://www.mongodb.com/docs/mongodb-shell/reference/options/',
  values: '--host --port -u --username -p --password --authenticationDatabase --eval -f --file',
  expand(args, cx) {
    if (args.has('--help -h --version')) return;
    const files = [...args.values('-f --file'), ...args.operands.filter((word) => word.endsWith('.js'))];
    const texts = args.has('--eval') || files.length > 0 ? args.values('--eval') : [cx.stdin];
    const work = gravest([...texts.map((text) => calls(cx, text)), ...files.map((path) => runScript(cx, path, calls))]);
    const address = args.operands.find((word) => !files.includes(word) && (/[:/]/.test(word) || !isKnown(word)));
    const [host = '127.0.0.1', port = '27017'] = (args.value('--host') ?? '127.0.0.1').split(':');
    // Of the members of a replica set, the first stands for all.
    const server = address?.replace(/,[^/@]*(?=\/|$)/, '') ?? serverAt(host, args.value('--port') ?? port);
    if (!args.has('--nodb')) useDatabase(cx, args, server, work);
  },
  examples: [
    { run: `mongosh app --eval 'db.a.deleteMany({ b: ".drop()" })'`, finds: ['connect 127.0.0.1:27017'] },
    { run: `mongosh mongodb://db.example/a --eval 'db.a.find()'`, finds: ['connect db.example'], asks: true },
    { run: `mongosh --host db.example --eval 'db.a.insertOne({})'`, finds: ['publish db.example:27017'], asks: true },
    { run: 'mongosh a.js', given: { 'a.js': 'db.a.deleteMany({})' }, finds: ['destroy 127.0.0.1:27017'], asks: true },
  ],
});

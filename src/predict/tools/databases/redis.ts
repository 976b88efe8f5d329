import { isKnown } from '../../holes.ts';
import { splitWords } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { serverAt, useDatabase } from './session.ts';
import { CHANGES, destroying, gravest, READS, type Work } from './sql.ts';

const QUERY =
  /^(PING|INFO|ECHO|TIME|AUTH|SELECT|DBSIZE|KEYS|EXISTS|TYPE|P?TTL|MONITOR|P?SUBSCRIBE|[HSZ]?SCAN|[HM]?GET|HMGET|HGETALL|HKEYS|HVALS|HEXISTS|([HLX]|STR)LEN|[LXZ](REV)?RANGE\w*|LINDEX|SMEMBERS|SISMEMBER|[SZ]CARD|ZSCORE|XINFO|(CONFIG|SLOWLOG) GET|CLIENT LIST|MEMORY USAGE)( |$)/;

function workOf(words: readonly string[]): Work {
  const command = words.slice(0, 2).join(' ').toUpperCase();
  const flush = /^FLUSH(ALL|DB)\b/.exec(command)?.[0];
  if (flush) return destroying(flush);
  return QUERY.test(command) ? READS : CHANGES;
}

export const redis = defineTool({
  names: 'redis-cli valkey-cli',
  docs: 'https://redis.io/docs/latest/develop/tools/cli/',
  values: '-h -p -s -u -a -n -r -i -d -t --user --pass --pattern --count --cacert --cert --key --sni --eval',
  writes: '--rdb',
  stopsAtOperand: true,
  expand(args, cx) {
    if (args.has('--help -v --version')) return;
    const commands = args.operands.length > 0 ? [args.operands] : cx.stdin.split('\n').filter(Boolean).map(splitWords);
    if (commands.some(([name = '']) => !isKnown(name))) cx.unknown('COMPUTED_CODE', 'Redis commands');
    const server =
      args.value('-u') ?? serverAt(args.value('-s') ?? args.value('-h') ?? '127.0.0.1', args.value('-p') ?? '6379');
    useDatabase(cx, args, server, args.has('--eval') ? CHANGES : gravest(commands.map(workOf)));
  },
  examples: [
    { run: 'redis-cli set a flushall', finds: ['connect 127.0.0.1:6379'] },
    { run: 'redis-cli -s /tmp/redis.sock ping' },
    { run: 'redis-cli -u redis://db.example get a', finds: ['connect db.example'], asks: true },
    { run: 'redis-cli -h db.example del a', finds: ['publish db.example:6379'], asks: true },
    { run: 'echo flushdb | redis-cli -n 2', finds: ['destroy 127.0.0.1:6379'], asks: true },
  ],
});

import { derived, isKnown, OPAQUE } from '../../../holes.ts';
import { withPort } from '../../address.ts';
import { External, List, textOf, textsOf, type Value } from '../../values.ts';
import { lookUp } from '../members.ts';
import { Call, type Model, type Models } from './model.ts';
import { connect, listen } from './network.ts';

/** A server that runs the handlers which have been registered with it. */
const serve =
  (host: string, port: number, hostAt: number): Model =>
  (call) => {
    const { machine } = call;
    const handlers = machine.registered.filter(({ mark }) => /^(flask|fastapi|aiohttp|bottle)\./.test(mark.name));
    new Call(machine, new List(handlers.map(({ func }) => func))).unfollowed();
    return listen(call, withPort(call.arg(hostAt, 'host') ?? host, call.arg(hostAt + 1, 'port') ?? port));
  };

/** The host in a URL or in a `host=… dbname=…` string. A database in a file has none. */
function fromDsn(dsn: string): string[] {
  if (/^(sqlite|duckdb)/.test(dsn)) return [];
  if (dsn.includes('://')) return [/:\/\/([^/]*@)?\//.test(dsn) ? 'localhost' : dsn];
  return [
    /\bhost=(\S+)/.exec(dsn)?.[1] ??
      (isKnown(dsn) && dsn.includes('=') ? 'localhost' : isKnown(dsn) ? dsn : derived(dsn)),
  ];
}

function database(call: Call): Value {
  const [dsn, host] = [call.arg(0, 'dsn', 'url', 'conninfo'), call.keyword('host')];
  const fallback = call.keywords.rest === undefined ? 'localhost' : OPAQUE;
  const given = host ?? dsn;
  connect(
    call,
    given === dsn && dsn !== undefined
      ? textsOf(dsn).flatMap(fromDsn)
      : withPort(host ?? fallback, call.keyword('port')),
  );
  return OPAQUE;
}

/** A client that connects when one of its methods is called, and not when it is made. */
const service =
  (host: (call: Call) => string, variable: string): Model =>
  (call) => {
    const { machine } = call;
    const endpoint = call.keyword('endpoint_url', 'base_url') ?? lookUp(machine, machine.env, variable);
    return new External(SERVICE_CLIENT, endpoint ? textOf(endpoint) : host(call));
  };

export const SERVICE_CLIENT = 'service client';

export const callService: Model = (call) => connect(call, [textOf(call.callee?.held)]);

export const SERVICES: Models = {
  'flask.Flask().run': serve('127.0.0.1', 5000, 0),
  'uvicorn.run': serve('127.0.0.1', 8000, 1),
  'aiohttp.web.run_app waitress.serve': serve('0.0.0.0', 8080, 1),
  '{psycopg,psycopg2,asyncpg,pymysql,MySQLdb,mysql.connector}.connect asyncpg.create_pool pymongo.MongoClient redis.{Redis,StrictRedis,from_url,Redis.from_url} sqlalchemy.create_engine sqlalchemy.ext.asyncio.create_async_engine':
    database,
  'boto3.{,Session().,session.Session().}{client,resource}': service(
    (call) => `${call.text(0, 'service_name')}.amazonaws.com`,
    'AWS_ENDPOINT_URL',
  ),
  'google.cloud.storage.Client': service(() => 'storage.googleapis.com', 'STORAGE_EMULATOR_HOST'),
  'google.cloud.bigquery.Client': service(() => 'bigquery.googleapis.com', 'BIGQUERY_EMULATOR_HOST'),
  'openai.{,Async}OpenAI': service(() => 'api.openai.com', 'OPENAI_BASE_URL'),
  'anthropic.{,Async}Anthropic': service(() => 'api.anthropic.com', 'ANTHROPIC_BASE_URL'),
};

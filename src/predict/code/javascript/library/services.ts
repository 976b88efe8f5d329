import { PLAIN } from '../../../holes.ts';
import { useService } from '../../../tools/network/service.ts';
import { withPort } from '../../address.ts';
import { External, isPlainObject, oneOf, optionOf, optionsOf, textOf, textsOf, type Value } from '../../values.ts';
import type { Call, Model, Models } from './model.ts';
import { connect } from './network.ts';

const URL_KEYS = ['connectionString', 'url', 'uri'];
/** A client or a command of either version of the AWS SDK, or a method of a client. */
const AWS_NAME = /^(?:@aws-sdk\/client-([\w-]+)|aws-sdk)\.([A-Z]\w*)(?:\(\)\.([a-z]\w*))?$/;

/** A client is given a URL, or options that hold one or name a host. A path is a socket on this machine. */
function addressesIn(target: Value, port: number, fallback: Value = 'localhost'): string[] {
  const addresses = optionsOf(target).flatMap((option) => {
    if (option !== undefined && !isPlainObject(option)) return textsOf(option);
    const url = URL_KEYS.map((key) => optionOf(option, key)).find((value) => value !== undefined);
    const place = optionOf(option, 'socket') ?? option;
    const host = optionOf(place, 'host') ?? option?.rest ?? fallback;
    return url === undefined ? withPort(host, optionOf(place, 'port') ?? port) : textsOf(url);
  });
  // A MongoDB URL may list several hosts.
  const hosts = addresses.flatMap(
    (address) => /^mongodb:\/\/(?:.*@)?([^/?]+)/.exec(address)?.[1]?.split(',') ?? address,
  );
  return hosts.filter((host) => !host.startsWith('/'));
}

const clientOf = ({ callee }: Call, held?: Value): External => new External(`${callee?.name}()`, held);

const connecting =
  (port: number): Model =>
  (call) => {
    const [first, second] = call.args;
    const isPortFirst = typeof first === 'number';
    const host = typeof second === 'string' ? second : 'localhost';
    connect(call, isPortFirst ? withPort(host, first) : addressesIn(first, port));
    return clientOf(call);
  };

function awsEndpoint({ cx, callee }: Call, service: string): string {
  const region = optionOf(callee?.held, 'region') ?? cx.env('AWS_REGION') ?? PLAIN;
  const named = optionOf(callee?.held, 'endpoint') ?? cx.env('AWS_ENDPOINT_URL');
  return named === undefined ? `${service}.${textOf(region)}.amazonaws.com` : textOf(named);
}

/** Making a client contacts nothing. Calling one of its methods does. */
function callAws(call: Call): Value {
  const [, ownPackage, type = '', method] = AWS_NAME.exec(call.callee?.name ?? '') ?? [];
  if (method === undefined || /^(destroy|getSignedUrl)/.test(method)) return clientOf(call, call.args[0]);
  const [command] = call.args;
  const operation =
    method === 'send' && command instanceof External ? command.name.replace(/^.*\.|Command\(\)$/g, '') : method;
  const isRead = /^(get|list|describe|head|query|scan|batchget|search|receive|wait|send$)/i.test(operation);
  useService(call.cx, awsEndpoint(call, ownPackage ?? type.toLowerCase()), isRead ? 'read' : 'change', operation);
  return connect(call, []);
}

export const AWS = { pattern: AWS_NAME, call: callAws };

export const DATABASES: Models = {
  // Projects make a pool as they load, and it connects only when it is first used.
  'pg.{Client,Pool}': (call) => clientOf(call, oneOf(addressesIn(call.args[0], 5432, call.cx.env('PGHOST')))),
  'pg.{Client,Pool}().{connect,query}': (call) => connect(call, textsOf(call.callee?.held)),
  postgres: connecting(5432),
  '{mysql,mysql2,mysql2/promise,mariadb}.{createConnection,createPool}': connecting(3306),
  'redis.createClient ioredis{,.Redis}': connecting(6379),
  'mongodb.MongoClient{,.connect} mongoose.{connect,createConnection}': connecting(27017),
};

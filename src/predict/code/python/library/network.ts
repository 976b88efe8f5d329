import { derived, FETCHED, OPAQUE, PLAIN } from '../../../holes.ts';
import { withPort } from '../../address.ts';
import { External, List, optionsOf, textOf, textsOf, type Value } from '../../values.ts';
import type { Call, Model, Models } from './model.ts';

const SCHEME = /^[a-z][\w+.-]*:\/\//i;
const VERBS = '{get,post,put,patch,delete,head,options,ws_connect}';
const CLIENTS =
  '{requests,requests.api,httpx,httpx.Client,aiohttp,requests.Session(),requests.session(),urllib3,urllib3.PoolManager()}';

export function connect(call: Call, addresses: readonly string[]): string {
  if (!call.machine.mocks.isOffline) for (const address of addresses) call.cx.connect(address);
  return FETCHED;
}

/** A relative URL takes its host from the client's base, and is never a host itself. */
function fromUrl(url: string, base: Value): string[] {
  if (SCHEME.test(url)) return [url];
  if (url.startsWith('data:')) return [];
  return typeof base === 'string' ? fromUrl(base, undefined) : [derived(url)];
}

const request =
  (index: number): Model =>
  (call) =>
    connect(
      call,
      textsOf(call.arg(index, 'url', 'fullurl', 'uri')).flatMap((url) => fromUrl(url, call.callee?.held)),
    );

/** A client that is given its own transport or an application does not use the network. */
function client(call: Call): Value {
  if (call.keyword('transport', 'app')) return OPAQUE;
  const base = call.arg(0, 'base_url');
  return new External('httpx.Client', base === undefined ? undefined : textOf(base));
}

/** The addresses in a `(host, port)` pair. A text alone names a socket file. */
const fromPair = (address: Value, emptyHost: string): string[] =>
  optionsOf(address).flatMap((pair) => {
    if (pair instanceof List) return withPort(pair.items[0] || emptyHost, pair.items[1] || PLAIN);
    return typeof pair === 'string' && pair.includes('/') ? [] : [OPAQUE];
  });

export function listen(call: Call, addresses: readonly string[]): Value {
  for (const address of addresses) call.cx.listen(address);
  return OPAQUE;
}

export const NETWORK: Models = {
  [`${CLIENTS}.${VERBS} urllib.request.{urlopen,build_opener().open} urllib2.urlopen websockets.connect websocket.create_connection xmlrpc.client.ServerProxy`]:
    request(0),
  [`${CLIENTS}.{request,stream}`]: request(1),
  'urllib.request.Request': (call) => call.arg(0, 'url'),
  'urllib.request.urlretrieve'(call) {
    request(0)(call);
    for (const path of call.paths(1, 'filename')) call.cx.write(path, { content: FETCHED });
    return new List([call.arg(1, 'filename') ?? FETCHED, FETCHED]);
  },
  'pandas.read_{csv,json,html,excel,parquet}'(call) {
    const urls = textsOf(call.args[0]).filter((url) => SCHEME.test(url));
    return urls.length > 0 ? connect(call, urls) : OPAQUE;
  },
  'httpx.{,Async}Client aiohttp.ClientSession': client,
  'http.client.HTTP{,S}Connection smtplib.SMTP{,_SSL,().connect} ftplib.FTP{,_TLS} imaplib.IMAP4{,_SSL} poplib.POP3{,_SSL} asyncio.open_connection paramiko.SSHClient().connect'(
    call,
  ) {
    const host = call.arg(0, 'host', 'hostname');
    return host === undefined ? new External(`${call.name}()`) : connect(call, withPort(host, call.arg(1, 'port')));
  },
  'socket.create_connection socket.socket().{connect,connect_ex}': (call) =>
    connect(call, fromPair(call.arg(0, 'address'), 'localhost')),
  'socket.socket().sendto': (call) => connect(call, fromPair(call.args.at(-1), 'localhost')),
  'socket.socket().{recv,recvfrom,makefile}': () => FETCHED,
  'socket.socket().bind socket.create_server http.server.{,Threading}HTTPServer socketserver.{,Threading}{TCP,UDP}Server':
    (call) => listen(call, fromPair(call.args[0], '0.0.0.0')),
  'wsgiref.simple_server.make_server': (call) => listen(call, fromPair(call.list, '0.0.0.0')),
};

import { shellQuoted } from '../../../../quoting.ts';
import { DECODED, derived, isKnown, OPAQUE, PLAIN, plainFrom } from '../../../holes.ts';
import { splitWords } from '../../../tools/arguments.ts';
import { fromData, toData } from '../../data.ts';
import { isEnvironment } from '../../environment.ts';
import { Bag, External, each, isUnknown, List, Native, oneOf, type Single, textOf, type Value } from '../../values.ts';
import { ancestry, attributeOf, copyInto, itemOf, setAttribute } from '../members.ts';
import { Class, Instance, isDict, isTrue, Manager, Super } from '../objects.ts';
import { chained, itemsOf } from '../operators.ts';
import { merged } from './collections.ts';
import { Call, type Models } from './model.ts';
import { dedented, stringOf } from './strings.ts';

const MAX_RANGE = 8;

function range({ args }: Call): List {
  const [from, to] = args.length === 1 ? [0, args[0]] : args;
  const isShort = args.length < 3 && typeof from === 'number' && typeof to === 'number' && to - from <= MAX_RANGE;
  return isShort ? new List(Array.from({ length: to - from }, (_, index) => from + index)) : new List([PLAIN], false);
}

function zip({ args, machine }: Call): List {
  const lists = args.map(itemsOf);
  const row = (index: Value): List => new List(lists.map((list) => itemOf(machine, list, index)));
  if (!lists.every(({ isExact }) => isExact) || lists.length === 0) return new List([row(PLAIN)], false);
  return new List(
    Array.from({ length: Math.min(...lists.map(({ items }) => items.length)) }, (_, index) => row(index)),
  );
}

function map(func: Value, list: Value, { machine }: Call): List {
  const { items, isExact } = itemsOf(list);
  const results = Array.from(machine.rounds(items), (item) => machine.caller.invoke(func, [item]));
  return new List(results, isExact && results.length === items.length);
}

/** The names of the built-in types that a value may have, if they are known. */
function typeNames(value: Single): string[] | undefined {
  if (value instanceof List) return ['list', 'tuple', 'set'];
  if (isDict(value)) return ['dict'];
  if (value === null) return [];
  return typeof value === 'string' && !isUnknown(value) ? ['str', 'bytes'] : undefined;
}

function isInstance(value: Single, type: Value): Value {
  const types = type instanceof List ? type.items : [type];
  if (value instanceof Instance && ancestry(value.type).some((base) => types.includes(base))) return true;
  const names = types.map((one) => (one instanceof External ? one.name : ''));
  const own = typeNames(value);
  if (!own || names.some((name) => !/^(str|bytes|list|tuple|set|dict|int|bool)$/.test(name))) return PLAIN;
  if (names.includes(own[0] as string)) return true;
  return own.some((name) => names.includes(name)) ? PLAIN : false;
}

function makeSuper({ scope }: Call): Value {
  const owner = scope?.activation?.func.scope.owner;
  return owner ? new Super(owner, scope?.activation?.self) : OPAQUE;
}

function partial(bound: Call): Value {
  const [func, ...first] = bound.args;
  return new Native<Call>('partial', (call) => {
    const keywords = new Bag();
    for (const given of [bound.keywords, call.keywords]) copyInto(call.machine, keywords, given);
    return new Call(call.machine, call.list, keywords).forward(func, first);
  });
}

function startTask(call: Call): Value {
  const { machine } = call;
  const kwargs = call.keyword('kwargs');
  const task = new Call(machine, itemsOf(call.keyword('args') ?? new List([])), isDict(kwargs) ? kwargs : undefined);
  machine.branches.maybe(() => machine.caller.call(call.arg(1, 'target', 'function'), task));
  return OPAQUE;
}

function parseJson(text: string): Value {
  try {
    return isKnown(text) ? fromData(JSON.parse(text)) : derived(text);
  } catch {
    return OPAQUE;
  }
}

export function jsonOf({ machine, args: [value] }: Call): string {
  if (!isDict(value) && !(value instanceof List)) return derived(textOf(stringOf(machine, value)));
  return isEnvironment(value) ? textOf(stringOf(machine, value)) : JSON.stringify(toData(value));
}

const contentOf = (call: Call): Value =>
  call.machine.caller.callMethod(call.args[0], 'read', new Call(call.machine, new List([])));

const POOLS = 'concurrent.futures.{Thread,Process}PoolExecutor()';

export const BUILT_INS: Models = {
  'str repr bytes os.{fspath,fsdecode,fsencode}': ({ machine, args }) =>
    args.length > 0 ? stringOf(machine, args[0]) : '',
  'int float': ({ args: [value] }) => (/^\d+$/.test(textOf(value)) ? Number(textOf(value)) : plainFrom(textOf(value))),
  bool: ({ args }) => isTrue(args[0]) ?? PLAIN,
  len({ args: [value] }) {
    if (value instanceof List) return value.isExact ? value.items.length : PLAIN;
    return typeof value === 'string' && isKnown(value) ? value.length : PLAIN;
  },
  'any all sum round abs hash id hasattr callable issubclass os.{getpid,getuid} time.{time,time_ns,strftime} random.{randint,random} uuid.uuid{1,4} secrets.token_hex datetime.{datetime,date}.{now,utcnow,today} hashlib.{md5,sha1,sha256}':
    () => PLAIN,
  'list tuple set frozenset iter': ({ args }) => chained(args.slice(0, 1).map(itemsOf)),
  'sorted reversed tqdm.{,auto.}tqdm': ({ args }) => new List(itemsOf(args[0]).items, false),
  filter: ({ args }) => new List(itemsOf(args[1]).items, false),
  'next random.choice min max': ({ args }) => oneOf([...itemsOf(args[0]).items, ...args.slice(1)]) ?? OPAQUE,
  'itertools.chain': ({ args }) => chained(args.map(itemsOf)),
  enumerate({ args }) {
    const { items, isExact } = itemsOf(args[0]);
    return new List(
      items.map((item, index) => new List([isExact && args.length === 1 ? index : PLAIN, item])),
      isExact,
    );
  },
  range,
  zip,
  [`map ${POOLS}.map multiprocessing.Pool().{map,imap,imap_unordered}`]: (call) =>
    map(call.args[0], call.args[1], call),
  'dict collections.OrderedDict types.SimpleNamespace argparse.Namespace': (call) => merged(new Bag(), call),
  isinstance: ({ args }) => each(args[0], (value) => isInstance(value, args[1])),
  type: ({ args: [value] }) => (value instanceof Instance ? value.type : OPAQUE),
  super: makeSuper,
  getattr: (call) => (isKnown(call.text(1)) ? attributeOf(call.machine, call.args[0], call.text(1)) : OPAQUE),
  setattr(call) {
    if (isKnown(call.text(1))) setAttribute(call.machine, call.args[0], call.text(1), call.args[2]);
    return null;
  },
  vars: ({ args: [value] }) => (isDict(value) ? value : OPAQUE),
  'property classmethod staticmethod': () => OPAQUE,
  'functools.partial': partial,
  'functools.wraps': () => new Native<Call>('wraps', ({ args }) => args[0]),
  'asyncio.{run,create_task,wait_for} contextlib.closing copy.{copy,deepcopy} functools.update_wrapper': ({ args }) =>
    args[0],
  'typing.cast': ({ args }) => args[1],
  'contextlib.ExitStack().enter_context'({ args: [manager] }) {
    let entered: Value = manager;
    if (manager instanceof Manager) {
      manager.around((value) => {
        entered = value;
      });
    }
    return entered;
  },
  'threading.{Thread,Timer} multiprocessing.Process': startTask,
  'threading.Thread().start': ({ machine, callee }) =>
    machine.caller.invoke(attributeOf(machine, callee?.held, 'run'), []),
  [`${POOLS}.submit asyncio.to_thread atexit.register unittest.TestCase().addCleanup`]({
    machine,
    args: [func, ...rest],
    keywords,
  }) {
    machine.branches.maybe(() => func instanceof Class || machine.caller.invoke(func, rest, keywords));
    return OPAQUE;
  },
  'json.loads': (call) => parseJson(call.text(0)),
  'json.load': (call) => parseJson(textOf(contentOf(call))),
  'json.dumps': jsonOf,
  '{yaml,toml,tomllib,tomli,pickle}.{load,safe_load} csv.{reader,DictReader}': (call) =>
    derived(textOf(contentOf(call))),
  '{yaml,toml,tomllib,tomli,pickle}.{loads,dumps} {zlib,gzip,bz2,lzma}.{compress,decompress} ast.literal_eval io.{StringIO,BytesIO} pprint.pformat':
    (call) => call.taint,
  'base64.{b64,urlsafe_b64,b32,b16}encode urllib.parse.{quote,quote_plus,urlencode}': (call) => plainFrom(call.taint),
  'base64.{b64,urlsafe_b64,standard_b64,b32,b16,b85,a85}decode base64.decodebytes binascii.{unhexlify,a2b_base64} bytes.fromhex marshal.loads':
    (call) => derived(DECODED, call.taint),
  'codecs.decode': (call) => (/rot|hex|base64|zlib/i.test(call.text(1)) ? derived(DECODED, call.taint) : call.args[0]),
  'textwrap.dedent': (call) => dedented(call.text(0)),
  'shlex.split': (call) => each(call.args[0], (text) => new List(splitWords(textOf(text)))),
  'shlex.quote': (call) => shellQuoted(call.text(0)),
  'shlex.join': ({ args }) => itemsOf(args[0]).items.map(textOf).map(shellQuoted).join(' '),
  'platform.system': () => (process.platform === 'darwin' ? 'Darwin' : 'Linux'),
  input: ({ cx }) => derived(cx.stdin),
};

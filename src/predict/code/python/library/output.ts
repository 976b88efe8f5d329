import { readDotenv } from '../../../dotenv.ts';
import { derived, OPAQUE } from '../../../holes.ts';
import { loadDotenv } from '../../environment.ts';
import { Bag, textOf, type Value } from '../../values.ts';
import { setItem } from '../members.ts';
import { isTrue } from '../objects.ts';
import { getOr } from './collections.ts';
import { writeTo } from './handles.ts';
import type { Call, Models } from './model.ts';
import { stringOf } from './strings.ts';

const LEVELS = '{debug,info,warning,warn,error,exception,critical,log}';

const textFrom = ({ machine, args }: Call): string => args.map((arg) => textOf(stringOf(machine, arg))).join(' ');

function write({ machine }: Call, text: string): null {
  machine.cx.print(machine.branches.isCertain ? text : derived(text));
  return null;
}

function print(call: Call): Value {
  const text = textFrom(call) + textOf(call.keyword('end') ?? '\n');
  const file = call.keyword('file');
  return file === undefined ? write(call, text) : writeTo(file, text, call);
}

function dotenvPaths(call: Call): string[] {
  const given = call.paths(0, 'dotenv_path');
  return given.length > 0 ? given : [call.cx.findUp('.env') ?? '.env'];
}

export const OUTPUT: Models = {
  'print pprint.{pprint,pp} rich.print {click,typer}.{echo,secho}': print,
  'sys.stdout{,.buffer}.write': (call) => write(call, textFrom(call)),
  [`sys.stderr.write warnings.warn {logging,logging.getLogger(),loguru.logger}.${LEVELS}`](call) {
    call.machine.cx.disclose(textFrom(call));
    return null;
  },
  'logging.basicConfig'(call) {
    for (const path of call.paths(-1, 'filename')) call.cx.write(path);
    return null;
  },
  'os.getenv': (call) => getOr(call.machine.env, call),
  'os.putenv monkeypatch.{setenv,delenv}'({ machine, args }) {
    setItem(machine, machine.env, args[0], args[1] ?? null);
    return null;
  },
  'dotenv.load_dotenv'(call) {
    loadDotenv(call.machine, call.cx, dotenvPaths(call), isTrue(call.keyword('override')));
    return OPAQUE;
  },
  'dotenv.find_dotenv': (call) => call.cx.findUp(textOf(call.args[0] ?? '.env')) ?? '.env',
  'dotenv.dotenv_values': (call) => new Bag(readDotenv(call.cx, dotenvPaths(call)[0] as string)),
};

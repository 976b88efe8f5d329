import { derived, PLAIN } from '../../../holes.ts';
import { List, type Value } from '../../values.ts';
import type { Machine } from '../machine.ts';

/** Members of the standard library that are data. */
const PROPERTIES: Readonly<Record<string, (machine: Machine) => Value>> = {
  'os.environ': ({ env }) => env,
  'os.name': () => 'posix',
  'os.sep': () => '/',
  'os.path.sep': () => '/',
  'os.pathsep': () => ':',
  'os.linesep': () => '\n',
  'os.curdir': () => '.',
  'os.pardir': () => '..',
  'os.path.pardir': () => '..',
  'os.devnull': () => '/dev/null',
  're.I': () => 2,
  're.IGNORECASE': () => 2,
  're.M': () => 8,
  're.MULTILINE': () => 8,
  're.S': () => 16,
  're.DOTALL': () => 16,
  'sys.argv': ({ loader, args }) => new List([loader.main?.path ?? PLAIN, ...args]),
  'sys.path': ({ loader }) => loader.searchPath,
  'sys.executable': ({ cx }) => (/\/python[\d.]*$/.test(cx.frame.program ?? '') ? cx.frame.program : 'python3'),
  'sys.platform': () => process.platform,
  'sys.stdin': ({ cx }) => derived(cx.stdin),
  'typing.TYPE_CHECKING': () => false,
};

export const propertyNamed = (machine: Machine, name: string): Value =>
  Object.hasOwn(PROPERTIES, name) ? PROPERTIES[name]?.(machine) : undefined;

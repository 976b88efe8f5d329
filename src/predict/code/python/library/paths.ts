import { posix } from 'node:path';
import { derived, isKnown } from '../../../holes.ts';
import { tempDirectory } from '../../files.ts';
import { directoryOf, resolvePath } from '../../paths.ts';
import { combinationsOf, List, oneOf, textOf, type Value } from '../../values.ts';
import { lookUp } from '../members.ts';
import { joined, nameOf, suffixOf, withoutSuffix } from '../paths.ts';
import type { Call, Model, Models } from './model.ts';

/** Applies a function of texts to each combination of the arguments' options. */
const folding =
  (fold: (parts: string[], call: Call) => Value): Model =>
  (call) =>
    oneOf(combinationsOf(call.args).map((parts) => fold(parts, call)));

const absolute = (path: string, { machine }: Call): string => resolvePath([textOf(machine.cwd.value), path]);

const home = (call: Call): string => textOf(lookUp(call.machine, call.machine.env, 'HOME') ?? call.cx.places.home);

function relative([path = '', base = '.']: readonly string[], call: Call): string {
  const [from, to] = [absolute(base, call), absolute(path, call)];
  return isKnown(from) && to.startsWith('/') ? posix.relative(from, to) || '.' : derived(from, to);
}

const PATH = 'pathlib.Path()';

/** The methods of a path are listed as functions that take it first. */
export const PATHS: Models = {
  [`{os.path,posixpath}.join pathlib.{,Pure}{,Posix}Path ${PATH}.{joinpath,as_posix}`]: folding(joined),
  [`os.path.{abspath,realpath} ${PATH}.{resolve,absolute}`]: folding(([path = ''], call) => absolute(path, call)),
  'os.path.normpath': folding(resolvePath),
  'os.path.dirname': folding(([path = '']) => directoryOf(path).replace(/^\.$/, '')),
  'os.path.basename': folding(([path = '']) => nameOf(path)),
  'os.path.split': folding(([path = '']) => new List([directoryOf(path), nameOf(path)])),
  'os.path.splitext': folding(([path = '']) => new List([withoutSuffix(path), suffixOf(path)])),
  [`os.path.relpath ${PATH}.relative_to`]: folding(relative),
  [`os.path.expanduser ${PATH}.expanduser`]: folding(([path = ''], call) =>
    path.replace(/^~(?=\/|$)/, () => home(call)),
  ),
  'os.path.expandvars': folding(([path = ''], { machine }) =>
    path.replace(/\$\{?(\w+)\}?/g, (all, name: string) => textOf(lookUp(machine, machine.env, name) ?? all)),
  ),
  [`${PATH}.with_name`]: folding(([path = '', name = '']) => joined([directoryOf(path), name])),
  [`${PATH}.with_suffix`]: folding(([path = '', suffix = '']) => withoutSuffix(path) + suffix),
  'pathlib.Path.home': home,
  'pathlib.Path.cwd os.getcwd': ({ machine }) => machine.cwd.value,
  'tempfile.gettempdir': ({ cx }) => tempDirectory(cx),
  'os.chdir contextlib.chdir monkeypatch.chdir'(call) {
    const places = call.paths(0, 'path').map((path) => absolute(path, call));
    call.machine.branches.assign(call.machine.cwd, oneOf(places));
    return null;
  },
  'urllib.parse.urljoin': folding(([base = '', url = '']) => (url.includes('://') ? url : `${base}/${url}`)),
};

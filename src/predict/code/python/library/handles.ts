import type { Context } from '../../../context.ts';
import { derived, OPAQUE } from '../../../holes.ts';
import { readData, writeText } from '../../files.ts';
import { Bag, External, isUnknown, List, Native, oneOf, textOf, type Value } from '../../values.ts';
import { itemsOf } from '../operators.ts';
import { jsonOf } from './builtins.ts';
import { Call, type Models } from './model.ts';
import { stringOf } from './strings.ts';

/** Code in the request often edits a file and then runs it, so there the text itself matters. */
export const read = ({ cx }: Call, path: string): string => (cx.inRequest ? cx.text(path) : readData(cx, path));

/** An open file. Iterating over it gives its `rest`. */
export function handleFor(opening: Call, paths: readonly string[], mode: string): Bag {
  let isFresh = !mode.includes('a');
  const text = (call: Call): string => textOf(oneOf(paths.map((path) => read(call, path))));
  const write = (call: Call, content: string): Value => {
    const isRepeated = call.machine.branches.isOutside(handle);
    call.machine.effects++;
    for (const path of paths) writeText(call.cx, path, isRepeated ? derived(content) : content, !isFresh);
    isFresh = false;
    return OPAQUE;
  };
  const method = (model: (call: Call) => Value): Value => new Native('file', model);
  const handle = new Bag({
    name: oneOf(paths),
    read: method(text),
    readline: method((call) => derived(text(call))),
    readlines: method((call) => call.machine.caller.callMethod(text(call), 'splitlines', call.after([true]))),
    write: method((call) => write(call, textOf(stringOf(call.machine, call.args[0])))),
    writelines: method((call) => {
      const { items, isExact } = itemsOf(call.args[0]);
      return write(call, isExact ? items.map(textOf).join('') : call.taint);
    }),
  });
  handle.parent = new External('file');
  handle.rest = /[wax]/.test(mode) ? OPAQUE : derived(...paths.map((path) => opening.cx.read(path)));
  return handle;
}

/** Tests provoke errors with paths such as `/missing/file`, which cannot be opened. */
function isNowhere(cx: Context, path: string): boolean {
  const top = /^\/[\w.-]+(?=\/)/.exec(path)?.[0];
  return top !== undefined && !cx.inRequest && !cx.kind(top) && !cx.analysis.files.isUnsettled(top);
}

function open(call: Call): Value {
  const mode = textOf(call.arg(1, 'mode') ?? 'r');
  if (typeof call.args[0] === 'number') return call.args[0] === 0 ? derived(call.cx.stdin) : OPAQUE;
  const paths = call.paths(0, 'file', 'filename', 'name').filter((path) => !isNowhere(call.cx, path));
  if (paths.length === 0) return OPAQUE;
  if (/[wax+]/.test(mode)) for (const path of paths) call.cx.write(path);
  return handleFor(call, paths, mode);
}

export function writeTo(file: Value, content: string, { machine }: Call): Value {
  return isUnknown(file) ? OPAQUE : machine.caller.callMethod(file, 'write', new Call(machine, new List([content])));
}

export const HANDLES: Models = {
  'open {builtins,io,codecs,gzip,bz2,lzma,aiofiles}.open pathlib.Path().open': open,
  'json.dump': (call) => writeTo(call.arg(1, 'fp'), jsonOf(call), call),
  '{yaml,toml,tomli_w,pickle}.{dump,safe_dump}'(call) {
    const content = derived(textOf(stringOf(call.machine, call.args[0])));
    writeTo(call.arg(1, 'stream', 'file') ?? OPAQUE, content, call);
    return content;
  },
  'shutil.copyfileobj': (call) => writeTo(call.args[1], derived(textOf(call.args[0])), call),
};

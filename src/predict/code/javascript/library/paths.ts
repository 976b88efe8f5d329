import { posix } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { pathToFileURL } from 'node:url';
import { carries, derived, isKnown, PLAIN, plainFrom } from '../../../holes.ts';
import { asPath, tempDirectory } from '../../files.ts';
import { directoryOf, hasKnownName, joinPath, resolvePath } from '../../paths.ts';
import { Bag, combinationsOf, External, each, oneOf, textOf, textsOf, type Value } from '../../values.ts';
import type { Call, Model, Models } from './model.ts';

export const withoutFileScheme = (text: string): string =>
  text.startsWith('file://') ? percentDecoded(text.slice(7)) : text;

/** Each path that a value may be. */
export const pathsOf = (value: Value): string[] => textsOf(value).map((text) => asPath(withoutFileScheme(text)));

/** Applies a function of texts to each combination of the arguments' options. */
const folding =
  (fold: (parts: string[], call: Call) => Value): Model =>
  (call) =>
    oneOf(combinationsOf(call.args).map((parts) => fold(parts, call)));

const resolve = (parts: readonly string[], { machine }: Call): string =>
  resolvePath([textOf(machine.cwd.value), ...parts]);

function resolveUrl(input: string, base = ''): string {
  if (isKnown(input + base))
    return URL.canParse(input, base || undefined) ? new URL(input, base || undefined).href : derived();
  if (/^[a-z][\w+.-]*:/i.test(input)) return input;
  if (carries(input.charAt(0), 'opaque', 'unseen')) return derived(input, base);
  if (base.startsWith('file://')) return `file://${joinPath([base.slice(7).replace(/[^/]*$/, ''), input])}`;
  const origin = /^[a-z][\w+.-]*:\/\/[^/]+/i.exec(base)?.[0];
  return origin ? `${origin}/${derived(input)}` : derived(input, base);
}

function urlObject(href: string): Bag {
  const [, origin, protocol, host, pathname] = /^(([^/]*:)\/\/(?:[^/]*@)?([^/?#]*))([^?#]*)/.exec(href) ?? [];
  if (host === undefined) return new Bag({ href }, derived(href));
  const [, hostname, port = ''] = /^(.*?)(?::([^:\]]*))?$/s.exec(host) ?? [];
  return new Bag({ href, origin, protocol, host, hostname, port, pathname }, new External('URL()'));
}

export const PATHS: Models = {
  'path.{join,normalize}': folding(joinPath),
  'path.resolve': folding(resolve),
  'path.dirname': folding(([path = '']) => directoryOf(path)),
  'path.basename': folding(([path = '', suffix]) =>
    hasKnownName(path) ? posix.basename(path, suffix) : plainFrom(path),
  ),
  'path.extname': folding(([path = '']) => (hasKnownName(path) ? posix.extname(path) : PLAIN)),
  'path.isAbsolute': folding(([path = '']) => (isKnown(path.charAt(0)) ? path.startsWith('/') : PLAIN)),
  'path.relative': folding((parts, call) => {
    const [from = '', to = ''] = parts.map((part) => resolve([part], call));
    return isKnown(from + to) ? posix.relative(from, to) : derived(from, to);
  }),
  'URL url.parse': folding(([input = '', base], { method }) =>
    urlObject(resolveUrl(input, method === 'URL' ? base : '')),
  ),
  'url.fileURLToPath': ({ args }) => each(args[0], (url) => withoutFileScheme(textOf(url))),
  'url.pathToFileURL': folding((parts, call) => {
    const path = resolve(parts, call);
    return urlObject(isKnown(path) ? pathToFileURL(path).href : `file://${path}`);
  }),
  'os.homedir': ({ cx }) => cx.env('HOME') ?? cx.places.home,
  'os.tmpdir': ({ cx }) => tempDirectory(cx),
  'os.userInfo': ({ cx }) => new Bag({ homedir: cx.places.home }, PLAIN),
  'os.platform': () => process.platform,
  'process.cwd Deno.cwd': ({ machine }) => machine.cwd.value,
  'process.chdir Deno.chdir zx.cd cd shelljs.cd'(call) {
    call.machine.branches.assign(call.machine.cwd, resolve([withoutFileScheme(call.text(0))], call));
    return undefined;
  },
};

import { isSecretName } from '../effects/secrets.ts';
import { shellQuoted } from '../quoting.ts';
import type { Context } from './context.ts';
import { isKnown, OPAQUE, plainFrom, SECRET } from './holes.ts';

const ESCAPES: Readonly<Record<string, string>> = {
  n: '\n',
  t: '\t',
  r: '\r',
  e: '\x1b',
  a: '\x07',
  '\\': '\\',
  '"': '"',
};

/** `more` are the escapes that only some languages have. */
export function withEscapes(text: string, more: Readonly<Record<string, string>> = {}): string {
  return text.replace(
    /\\(?:x([\da-fA-F]{1,2})|(0[0-7]{0,3}|[0-7]{1,3})|(.))/gs,
    (all, hex?: string, octal?: string, letter = '') => {
      if (hex ?? octal)
        return String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal as string, 8));
      return more[letter] ?? ESCAPES[letter] ?? all;
    },
  );
}

/** What `echo` prints. */
export function echoed(words: readonly string[]): string {
  const firstText = words.findIndex((word) => !/^-[neE]+$/.test(word));
  const flags = words.slice(0, firstText === -1 ? undefined : firstText).join('');
  const text = firstText === -1 ? '' : words.slice(firstText).join(' ');
  return (flags.includes('e') ? withEscapes(text) : text) + (flags.includes('n') ? '' : '\n');
}

function converted(conversion: string, value: string): string {
  if (conversion === 's') return value;
  if (conversion === 'b') return withEscapes(value);
  if (conversion === 'q') return shellQuoted(value);
  return conversion === 'd' && /^\d+$/.test(value) ? value : plainFrom(value);
}

/** What `printf` prints. The format is reused until the values run out. */
export function formatted([format = '', ...values]: readonly string[]): string {
  const pending = values.toReversed();
  let output = '';
  for (let left = -1; left !== pending.length && (left === -1 || pending.length > 0); ) {
    left = pending.length;
    output += withEscapes(format).replace(/%([-+ #\d.*]*[a-zA-Z%])/g, (_, conversion: string) =>
      conversion === '%' ? '%' : converted(conversion, pending.pop() ?? ''),
    );
  }
  return isKnown(format) ? output : output + pending.join('');
}

/** What listing the environment prints: a line for each token-like variable, and a hole for the rest. */
export function environmentListing(cx: Context): string {
  const names = Object.keys(cx.analysis.snapshot.environment).filter(isSecretName);
  return `${names.map((name) => `${name}=${cx.env(name) ?? ''}\n`).join('')}${OPAQUE}\n`;
}

/** Prints a secret that no file holds, such as one from a keychain or a vault. `name` says which. */
export function printSecret(cx: Context, name: string): void {
  cx.analysis.report.add({ class: 'env', op: 'read', target: name, ...cx.origin(name) }, { flows: true });
  cx.print(`${SECRET}\n`);
}

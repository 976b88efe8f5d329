import { createRequire } from 'node:module';
import type * as Oxc from 'oxc-parser';
import type { Context } from '../../context.ts';
import { fill, isKnown } from '../../holes.ts';
import { lineFinder } from '../../lines.ts';
import { nestsTooDeeply } from './nesting.ts';

export type * from 'oxc-parser';
export type FunctionNode = Oxc.Function | Oxc.ArrowFunctionExpression;

export interface Parsed {
  readonly body: Oxc.Program['body'];
  readonly error?: { readonly message: string; readonly offset: number };
  lineAt(offset: number): number;
}

interface Binding {
  parseSync(name: string, text: string, options: Oxc.ParserOptions): { program: string; errors: Oxc.OxcError[] };
}

/** The package's own loader is an ES module, and takes several times as long to load as the parser itself. */
function loadBinding(): Binding {
  const name = `@oxc-parser/binding-${process.platform}-${process.arch}${process.platform === 'linux' ? '-gnu' : ''}`;
  try {
    return require(name);
  } catch {
    return createRequire(require.resolve('oxc-parser/package.json'))('./src-js/bindings.js');
  }
}

function languageOf(name: string): Oxc.ParserOptions['lang'] {
  if (name.endsWith('.tsx')) return 'tsx';
  return /\.[cm]?ts$/.test(name) ? 'ts' : 'jsx';
}

function parseText(binding: Binding, name: string, text: string): Omit<Parsed, 'lineAt'> {
  if (nestsTooDeeply(text)) return { body: [], error: { message: 'it nests too deeply to be read', offset: 0 } };
  const attempt = (source: string, sourceType: Oxc.ParserOptions['sourceType'], lang = languageOf(name)) => {
    const { program, errors } = binding.parseSync(name, source, { lang, sourceType, preserveParens: false });
    return { program, error: errors.find(({ severity }) => severity === 'Error') };
  };
  const first = attempt(text, 'unambiguous');
  // CommonJS may return at the top level, inline code may have types, and a hole outside a string stands for a name.
  const retries = [
    () => attempt(text, 'commonjs'),
    () => attempt(text, 'module', 'ts'),
    () => attempt(fill(text, '_'), 'unambiguous'),
  ];
  const { program, error } = retries.reduce((result, retry) => (result.error ? retry() : result), first);
  if (!error) return { body: JSON.parse(program).node.body };
  if (!isKnown(text)) return { body: [] };
  const { message, labels } = first.error ?? error;
  return { body: [], error: { message, offset: labels[0]?.start ?? 0 } };
}

/** `name` tells TypeScript from JavaScript. */
export function parse(cx: Context, name: string, text: string): Parsed {
  return cx.parsed(`javascript ${name}`, text, () => {
    let finder: Parsed['lineAt'] | undefined;
    const lineAt = (offset: number): number => {
      finder ??= lineFinder(text);
      return finder(offset);
    };
    return { ...parseText(cx.memo('oxc', loadBinding), name, text), lineAt };
  });
}

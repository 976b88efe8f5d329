import { isKnown, OPAQUE } from '../../holes.ts';
import { unlessSlow } from '../system/regexp.ts';

const SUBSTITUTION = /^\s*s([^\w\s({[<'\\])((?:\\.|(?!\1)[^\\])*)\1((?:\\.|(?!\1)[^\\])*)\1([gims]*)\s*(?:;|$)/s;
/** Variables, and escapes that mean something else in JavaScript. */
const PERL_ONLY = /[$@][A-Za-z_{]|\\[AEGKLNQRUZhlpuz]|\[\[:/;

function substitute(text: string, [pattern = '', replacement = '', flags = '']: readonly string[]): string {
  const escapes: Readonly<Record<string, string>> = { n: '\n', t: '\t', $: '$$' };
  const filled = replacement.replace(/\\(.)/gs, (_, letter: string) =>
    /\d/.test(letter) ? `$${letter}` : (escapes[letter] ?? letter),
  );
  // Perl's `$` also matches before a final newline.
  return text.replace(new RegExp(pattern.replace(/(?<!\\)\$$/, '(?=\\n?$)'), flags), filled);
}

/** What `perl -p` makes of a text. Unknown unless the program has only plain substitutions. */
export function editedByPerl(program: string, text: string, { isSlurped }: { isSlurped: boolean }): string {
  const steps: string[][] = [];
  for (let rest = program; rest.trim() !== ''; ) {
    const match = SUBSTITUTION.exec(rest);
    if (!match || !isKnown(rest) || PERL_ONLY.test(`${match[2]} ${match[3]}`)) return OPAQUE;
    steps.push(match.slice(2));
    rest = rest.slice(match[0].length);
  }
  const records = isSlurped ? [text] : text.split(/(?<=\n)/);
  try {
    return unlessSlow(() => records.map((record) => steps.reduce(substitute, record)).join('')) ?? OPAQUE;
  } catch {
    return OPAQUE; // JavaScript does not have this pattern's syntax.
  }
}

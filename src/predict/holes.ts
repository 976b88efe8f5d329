/**
 * Text that is only partly known is an ordinary string with holes in it. A hole is one of Unicode's 32 noncharacters,
 * and its five bits say what is known of the missing part. So holes survive joining, slicing and parsing, in any
 * language, and a rule can treat every argument as a string.
 */
const FIRST = 0xfdd0;
const HOLE = /[\ufdd0-\ufdef]/;
const HOLES = /[\ufdd0-\ufdef]/g;

const BITS = { unseen: 1, opaque: 2, fetched: 4, decoded: 8, secret: 16 } as const;
export type Taint = keyof typeof BITS;

const hole = (bits: number): string => String.fromCharCode(FIRST + bits);

/** A name, a number or a relative path that stays below its directory. Never code. */
export const PLAIN = hole(0);
/** A variable that the hook cannot see. */
export const UNSEEN = hole(BITS.unseen);
/** Anything at all. */
export const OPAQUE = hole(BITS.opaque);
export const FETCHED = hole(BITS.opaque | BITS.fetched);
export const DECODED = hole(BITS.opaque | BITS.decoded);
export const SECRET = hole(BITS.secret);

function bitsOf(text: string): number {
  let bits = 0;
  for (const found of text.match(HOLES) ?? []) bits |= found.charCodeAt(0) - FIRST;
  return bits;
}

export const isKnown = (text: string): boolean => !HOLE.test(text);

export const carries = (text: string, ...taints: Taint[]): boolean => {
  const bits = bitsOf(text);
  return taints.some((taint) => bits & BITS[taint]);
};

/** The part after the last hole. */
export const knownSuffix = (text: string): string => text.split(HOLE).at(-1) as string;

/** The part before the first hole. */
export const knownPrefix = (text: string): string => text.split(HOLE, 1)[0] as string;

/** Replaces each run of holes, for showing or matching. */
export const fill = (text: string, filler: string): string => text.replace(/[\ufdd0-\ufdef]+/g, filler);

/** An unknown result that was computed from these inputs, and keeps their taints. */
export const derived = (...inputs: readonly string[]): string => hole(bitsOf(inputs.join('')) | BITS.opaque);

/** As `derived`, for a result that is known to be a name or a number. */
export const plainFrom = (...inputs: readonly string[]): string =>
  hole(bitsOf(inputs.join('')) & ~(BITS.opaque | BITS.unseen));

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** One text that stands for any of several. */
export function anyOf(texts: readonly string[]): string {
  const [first = ''] = texts;
  if (texts.every((text) => text === first)) return first;
  const shared = texts.reduce((least, text) => Math.min(least, sharedLength(first, text)), first.length);
  const rests = texts.map((text) => text.slice(shared));
  // What absolute paths share says nothing unless it is a whole directory.
  if (first.startsWith('/') && (shared <= 1 || rests.some((rest) => rest.startsWith('/')))) return derived(...texts);
  const mayEscape = rests.some((rest) => /\.\.|[;|&`$<>]/.test(rest) || (shared === 0 && /(^|\s)[/~]/.test(rest)));
  return first.slice(0, shared) + hole(bitsOf(rests.join('')) | (mayEscape ? BITS.opaque : 0));
}

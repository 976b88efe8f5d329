const MAX_WEIGHT = 12_000;
/** Brackets and what nests to the right cost the parser more of its stack than a chain such as `a + b + c` does. */
const HEAVY = 4;

const SKIPPED = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const ENDS = /(,|;(?!\s*else)|\n(?=(?:const|let|var|function|import|export) ))/;
const NESTS =
  /([([{?!@]|=>|\b(?:else|if|while|for|do|new|await|yield|typeof|void|delete|extends|keyof|readonly|unique|is)\b)/;
const CHAINS = /([)\]}+\-*/%^.&|=<>~:]|\b(?:in|instanceof)\b)/;
/** What opens and closes type arguments, and then JSX elements. Both nest across commas. */
const ANGLES = [/(\w<)|[>;]/g, /((?<!\w)<[A-Za-z>])|<\/|\/>/g];

function hasTooManyOpen(text: string, marks: RegExp): boolean {
  let open = 0;
  for (const [, opens] of text.matchAll(marks)) {
    open = opens ? open + 1 : Math.max(0, open - 1);
    if (open * HEAVY > MAX_WEIGHT) return true;
  }
  return false;
}

/**
 * The native parser recurses without a limit, and a stack overflow there would end the process, not throw. This is an
 * estimate from tokens, and is far above what people or bundlers write.
 */
export function nestsTooDeeply(text: string): boolean {
  if (text.length * HEAVY < MAX_WEIGHT) return false;
  const tokens = new RegExp([SKIPPED, ENDS, NESTS, CHAINS].map(({ source }) => source).join('|'), 'g');
  const floors = [0];
  let weight = 0;
  for (const [token, ends, nests, chains] of text.matchAll(tokens)) {
    if (ends) weight = floors.at(-1) as number;
    else if (nests) weight += HEAVY;
    else if (chains)
      weight = ')]}'.includes(token) && floors.length > 1 ? (floors.pop() as number) - HEAVY + 1 : weight + 1;
    if (nests && '([{'.includes(token)) floors.push(weight);
    if (weight > MAX_WEIGHT) return true;
  }
  return ANGLES.some((marks) => hasTooManyOpen(text, marks));
}

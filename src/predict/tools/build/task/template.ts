import { shellQuoted } from '../../../../quoting.ts';
import { anyOf, derived, isKnown, PLAIN } from '../../../holes.ts';

const MAX_VALUE = 65_536;

export type Variables = ReadonlyMap<string, string>;

const truth = (inputs: readonly string[], holds: boolean): string =>
  isKnown(inputs.join('')) ? (holds ? 'true' : '') : PLAIN;

/** A piped value comes last. */
const FUNCTIONS: Readonly<Record<string, (args: readonly string[]) => string>> = {
  OS: () => process.platform,
  ARCH: () => PLAIN,
  numCPU: () => PLAIN,
  exeExt: () => '',
  default: ([fallback = '', value]) => value || fallback,
  or: (args) => args.find(Boolean) ?? '',
  eq: ([first = '', ...others]) => truth([first, ...others], others.includes(first)),
  ne: (args) => truth(args, args[0] !== args[1]),
  not: (args) => truth(args, !args[0]),
  joinPath: (args) => args.join('/'),
  toSlash: ([path = '']) => path,
  trim: ([text = '']) => text.trim(),
  quote: ([text = '']) => `"${text}"`,
  shellQuote: ([text = '']) => shellQuoted(text),
};

function pipeline(text: string, variables: Variables): string {
  if (text.includes('(')) return derived(...(text.match(/(?<=\.)\w+/g) ?? []).map((name) => variables.get(name) ?? ''));
  const operand = (word: string): string => {
    if (/^["`]/.test(word)) return word.slice(1, -1);
    if (/^\.\w+$/.test(word)) return variables.get(word.slice(1)) ?? '';
    return Object.hasOwn(FUNCTIONS, word) ? (FUNCTIONS[word]?.([]) ?? '') : /^\d+$/.test(word) ? word : derived();
  };
  const stages: string[][] = [[]];
  for (const word of text.match(/"[^"]*"|`[^`]*`|\||[^\s|]+/g) ?? []) {
    if (word === '|') stages.push([]);
    else stages.at(-1)?.push(word);
  }
  let piped: string | undefined;
  for (const [name = '', ...words] of stages) {
    const args = words.map(operand).concat(piped ?? []);
    if (args.length === 0) piped = operand(name);
    else piped = Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name]?.(args) : derived(...args);
  }
  return piped ?? '';
}

interface Block {
  /** The texts of the branches that may be taken. */
  readonly texts: string[];
  isTaken: boolean;
  isDecided: boolean;
}

function branch(block: Block, condition: string): void {
  block.isTaken = !block.isDecided && condition !== '';
  if (block.isTaken) block.texts.push('');
  if (block.isTaken && isKnown(condition)) block.isDecided = true;
}

/** Whole commands under an unknown condition are all kept. Parts of a word become a hole. */
function closed({ texts, isDecided }: Block): string {
  if (texts.some((text) => /\s/.test(text.trim()))) return texts.join(texts.length > 1 ? '\n' : '');
  return anyOf(isDecided ? texts : [...texts, '']);
}

/** Fills in a Go template as far as its variables, conditions and common functions go. */
export function render(template: string, variables: Variables): string {
  const blocks: Block[] = [{ texts: [''], isTaken: true, isDecided: true }];
  const emit = (text: string): void => {
    const block = blocks.at(-1);
    if (block?.isTaken) block.texts.push(block.texts.pop() + text);
  };
  const parts = template.replace(/(?<!\s)\s+(?=\{\{- )|(?<= -\}\})\s+/g, '').split(/\{\{(.{0,2000}?)\}\}/s);
  for (const [index, part] of parts.entries()) {
    const action = part.replace(/^-\s|\s-$/g, '').trim();
    const [, keyword, rest = ''] = /^(else if|if|range|with|else|end)\b(.*)/s.exec(action) ?? [];
    if (index % 2 === 0) emit(part);
    else if (keyword === undefined) emit(/^\/\*|:=/.test(action) ? '' : pipeline(action, variables));
    else if (keyword === 'end') emit(blocks.length > 1 ? closed(blocks.pop() as Block) : '');
    else {
      if (!keyword.startsWith('else')) blocks.push({ texts: [], isTaken: false, isDecided: false });
      const condition = keyword === 'else' ? 'true' : keyword === 'range' ? PLAIN : pipeline(rest, variables);
      branch(blocks.at(-1) as Block, condition === 'false' ? '' : condition);
    }
  }
  const text = blocks.flatMap(({ texts }) => texts).join('');
  return text.length > MAX_VALUE ? derived(text) : text;
}

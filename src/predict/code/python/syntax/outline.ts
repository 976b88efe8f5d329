import { endOfLine, scanLine } from './lines.ts';

/** A statement or a clause, of which only the extent is known. Nothing is parsed until it runs. */
export interface Block {
  /** `if`, `def`, `else` and so on, `@` for a decorator, and empty for a simple statement. */
  readonly keyword: string;
  readonly start: number;
  /** The end of its first line, or its colon. */
  readonly end: number;
  /** Where its body ends. */
  limit: number;
  error: string | undefined;
  /** The `elif`, `else`, `except` and `finally` clauses that go on from it. */
  clauses?: Block[];
  decorators?: Block[];
  body?: Block[];
}

const HEADER =
  /@|(?:async\s+)?(if|elif|else|while|for|try|except|finally|with|def|class|(?:match|case)(?!\s*([=:,]|\.[^.\d])))(?![\w\u0080-\uffff])/y;
const CLAUSES = ['elif', 'else', 'except', 'finally'];
/** Python itself refuses more. */
const MAX_INDENTS = 100;

function keywordAt(text: string, at: number): string {
  HEADER.lastIndex = at;
  const found = HEADER.exec(text);
  return found ? (found[1] ?? '@') : '';
}

function blockAt(text: string, start: number): { block: Block; next: number } {
  const word = keywordAt(text, start);
  const { end, next, colon, error } = scanLine(text, start, word === '');
  // `match` and `case` are also ordinary names.
  const isName = word === 'match' ? colon !== end - 1 : word === 'case' && colon === -1;
  const keyword = isName ? '' : word;
  const isHeader = keyword !== '' && keyword !== '@';
  const missing = isHeader && colon === -1 ? `\`${keyword}\` has no colon` : undefined;
  const block = { keyword, start, end: isHeader && colon !== -1 ? colon : end, limit: end, error: error ?? missing };
  return { block, next };
}

function append(blocks: Block[], block: Block): void {
  const previous = blocks.at(-1);
  if (CLAUSES.includes(block.keyword) && previous?.keyword) {
    previous.clauses ??= [];
    previous.clauses.push(block);
    return;
  }
  if (CLAUSES.includes(block.keyword)) block.error ??= `\`${block.keyword}\` follows nothing`;
  if (block.keyword === 'def' || block.keyword === 'class') {
    const first = blocks.findLastIndex(({ keyword }) => keyword !== '@') + 1;
    if (first < blocks.length) block.decorators = blocks.splice(first);
  }
  blocks.push(block);
}

/** The statements at the outermost indentation of a stretch of text. */
export function outline(text: string, from = 0, to: number = text.length): Block[] {
  const blocks: Block[] = [];
  let last: Block | undefined;
  let outermost: number | undefined;
  for (let at = from; at < to; ) {
    let start = at;
    while (text[start] === ' ' || text[start] === '\t' || text[start] === '\f') start++;
    if (start >= to || '#\n\\'.includes(text[start] as string)) {
      at = endOfLine(text, start) + 1;
      continue;
    }
    const margin = text.slice(at, start);
    const indent = text[at - 1] === ';' ? (outermost ?? 0) : margin.length - margin.lastIndexOf('\f') - 1;
    outermost ??= indent;
    if (indent > outermost && last?.keyword && last.keyword !== '@') {
      ({ end: last.limit, next: at } = scanLine(text, start, false));
      continue;
    }
    ({ block: last, next: at } = blockAt(text, start));
    if (indent !== outermost) last.error ??= 'the indentation matches no block';
    append(blocks, last);
  }
  return blocks;
}

export function bodyOf(text: string, block: Block): Block[] {
  block.body ??= outline(text, block.end + 1, block.limit);
  return block.body;
}

/** The end of a statement, with its body and its clauses. */
export const limitOf = (block: Block): number => (block.clauses?.at(-1) ?? block).limit;

/** The first thing that no version of Python accepts. */
export function firstError(text: string, blocks: readonly Block[], depth = 0): Block | undefined {
  for (const block of blocks.flatMap((first) => [first, ...(first.clauses ?? [])])) {
    if (block.error) return block;
    if (block.keyword === '' || block.keyword === '@' || depth > MAX_INDENTS) continue;
    const body = bodyOf(text, block);
    if (body.length === 0) return { ...block, error: `\`${block.keyword}\` has no body` };
    const inner = firstError(text, body, depth + 1);
    if (inner) return inner;
  }
  return undefined;
}

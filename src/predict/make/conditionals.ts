import { isKnown, knownPrefix, knownSuffix } from '../holes.ts';
import type { Make } from './make.ts';
import type { Rule } from './rules.ts';
import { findOutside, splitKeyword } from './syntax.ts';
import type { Changes } from './variables.ts';

/** Undefined when a hole decides. */
type Outcome = boolean | undefined;

interface Block {
  /** Whether the current arm is read. */
  isLive: boolean;
  /** Whether no later arm can be taken. */
  isSettled: boolean;
  /** Set once an arm could not be decided: what each arm that may be taken has changed. */
  arms?: Changes[];
  readonly rulesBefore: readonly Rule[];
  readonly rulesAfter: Set<Rule>;
}

const TEST = /^ifn?(eq|def)$/;

/** `(a,b)`, or two quoted texts. */
function sidesOf(text: string): [string, string] | undefined {
  if (!text.startsWith('(')) {
    const [, , left, , right] = /^(["'])(.*?)\1\s*(["'])(.*?)\3/s.exec(text) ?? [];
    return left === undefined || right === undefined ? undefined : [left, right];
  }
  const comma = findOutside(text, ',', 1, '(');
  const end = findOutside(text, ')', comma + 1, '(');
  return comma === -1 || end === -1
    ? undefined
    : [text.slice(1, comma).trimEnd(), text.slice(comma + 1, end).trimStart()];
}

function areEqual(left: string, right: string): Outcome {
  if (isKnown(left + right)) return left === right;
  const [known, open] = isKnown(left) ? [left, right] : [right, left];
  const mayFit = !isKnown(known) || (known.startsWith(knownPrefix(open)) && known.endsWith(knownSuffix(open)));
  return mayFit ? undefined : false;
}

function holds(make: Make, keyword: string, operand: string): Outcome {
  if (keyword.endsWith('def')) {
    const name = make.expand(operand).trim();
    const isEmpty = isKnown(name) ? areEqual(make.lookUp(name)?.text ?? '', '') : undefined;
    return isEmpty === undefined ? undefined : !isEmpty;
  }
  const sides = sidesOf(operand);
  if (sides) return areEqual(make.expand(sides[0]), make.expand(sides[1]));
  make.malformed(`${keyword} needs two texts to compare`);
  return undefined;
}

function decide(make: Make, keyword: string, operand: string): Outcome {
  const [outcome, ...others] = make.choices.collect(() => holds(make, keyword, operand));
  return outcome === undefined || others.length > 0 ? undefined : outcome !== keyword.startsWith('ifn');
}

/** The conditionals that are open in one file. */
export class Conditionals {
  /** The rules that a recipe line belongs to. They are kept here because each arm may start its own. */
  openRules: readonly Rule[] = [];
  readonly #make: Make;
  readonly #blocks: Block[] = [];

  constructor(make: Make) {
    this.#make = make;
  }

  get isOpen(): boolean {
    return this.#blocks.length > 0;
  }

  get isSkipping(): boolean {
    return this.#blocks.at(-1)?.isLive === false;
  }

  /** Returns false for a line that is no conditional directive. */
  take(keyword: string, operand: string): boolean {
    if (TEST.test(keyword)) {
      const block = {
        isLive: false,
        isSettled: this.isSkipping,
        rulesBefore: this.openRules,
        rulesAfter: new Set<Rule>(),
      };
      this.#blocks.push(block);
      this.#enter(block, keyword, operand);
      return true;
    }
    if (keyword !== 'else' && keyword !== 'endif') return false;
    const block = this.#blocks.at(-1);
    if (!block) this.#make.malformed(`${keyword} has no conditional`);
    else if (keyword === 'endif') this.#close(block);
    else {
      this.#leave(block);
      this.#enter(block, ...splitKeyword(operand));
    }
    return true;
  }

  finish(): void {
    if (this.#blocks.length > 0) this.#make.malformed('endif is missing');
    for (const block of this.#blocks.toReversed()) this.#close(block);
  }

  #enter(block: Block, keyword: string, operand: string): void {
    const outcome = !block.isSettled && (!TEST.test(keyword) || decide(this.#make, keyword, operand));
    block.isLive = outcome !== false;
    block.isSettled ||= outcome === true;
    if (outcome === undefined) block.arms ??= [];
    if (block.isLive && block.arms) this.#make.variables.enterArm();
  }

  #leave(block: Block): void {
    if (!block.isLive || !block.arms) return;
    block.arms.push(this.#make.variables.leaveArm());
    for (const rule of this.openRules) block.rulesAfter.add(rule);
    this.openRules = block.rulesBefore;
  }

  #close(block: Block): void {
    this.#leave(block);
    this.#blocks.pop();
    const { arms, isSettled, rulesBefore, rulesAfter } = block;
    if (!arms) return;
    this.#make.variables.merge(isSettled ? arms : [...arms, new Map()]);
    this.openRules = [...new Set([...rulesAfter, ...(isSettled ? [] : rulesBefore)])];
  }
}

import { anyOf, derived, fill, isKnown, OPAQUE, PLAIN } from '../holes.ts';

/** What an expression may give. A value that is not known, of whatever type, is a string that is one hole. */
export type Value = Single | Choice;
export type Single = string | number | boolean | null | undefined | RegExp | Bag | External;

const MAX_TEXTS = 8;
const MAX_OPTIONS = 48;
const MAX_VISITS = 2000;
const MAX_TEXT_LENGTH = 64 * 1024;

let clock = 0;
/** Orders the making of variables and objects, so that a branch can tell its own from those outside it. */
export const now = (): number => ++clock;

/** A variable or a property. */
export interface Cell {
  value: Value;
  readonly born: number;
  /** Declared, but its declaration has not run yet. */
  pending?: boolean;
  reassignable?: boolean;
}

/** An object. */
export class Bag {
  readonly cells = new Map<string, Cell>();
  readonly born = now();
  /** Where missing properties are looked up. */
  parent: Single;
  /** What properties with unknown names may hold. */
  rest: Value;

  constructor(properties: Readonly<Record<string, Value>> = {}, parent?: Single) {
    for (const [key, value] of Object.entries(properties)) this.define(key, value);
    this.parent = parent;
  }

  define(key: string, value: Value): Cell {
    const cell = { value, born: this.born };
    this.cells.set(key, cell);
    return cell;
  }

  own(key: string): Value {
    return this.cells.get(key)?.value;
  }
}

/** An array or a set. */
export class List extends Bag {
  readonly items: Value[];
  /** If not, each item may be there any number of times. */
  isExact: boolean;

  constructor(items: readonly Value[], isExact = true) {
    super();
    this.items = [...items];
    this.isExact = isExact;
  }
}

/** Code as a value, such as a function or a class. Each language has its own kinds. */
export class Definition extends Bag {}

/** Something from a package or the runtime, named by the way to it: `fs.rmSync`, `express().listen`. */
export class External {
  readonly name: string;
  /** What it was set up with, such as a client's base URL. Its members inherit this. */
  readonly held: Value;

  constructor(name: string, held?: Value) {
    this.name = name;
    this.held = held;
  }
}

/** A function that a reader makes up, whose name does not say what calling it does. */
export class Native<Call> extends External {
  readonly model: (call: Call) => Value;

  constructor(name: string, model: (call: Call) => Value, held?: Value) {
    super(name, held);
    this.model = model;
  }
}

/** One of several values. */
export class Choice {
  readonly options: readonly Single[];

  constructor(options: readonly Single[]) {
    this.options = options;
  }
}

export const optionsOf = (value: Value): readonly Single[] => (value instanceof Choice ? value.options : [value]);

export const isNullish = (value: Value): value is null | undefined => value === undefined || value === null;

/** Whether nothing is known of a value, not even its type. */
export const isUnknown = (value: Value): boolean =>
  typeof value === 'string' && value !== '' && value.length < 9 && fill(value, '') === '';

/** Keeps a choice small. Differing numbers are a counter, whose values are of no use. */
function widened(all: readonly Single[]): readonly Single[] {
  const counts = all.filter((option) => typeof option === 'number').length > 1;
  const options = counts ? [PLAIN, ...all.filter((option) => typeof option !== 'number' && option !== PLAIN)] : all;
  if (options.length <= MAX_TEXTS) return options;
  const texts = options.filter((option) => typeof option === 'string');
  const others = options.filter((option) => typeof option !== 'string');
  if (others.length > MAX_OPTIONS) return [derived(...texts), ...others.slice(0, MAX_OPTIONS)];
  return texts.length > MAX_TEXTS ? [anyOf(texts), ...others] : options;
}

export function oneOf(values: readonly Value[]): Value {
  if (values.every((value) => value === values[0])) return values[0];
  const distinct = new Set<Single>();
  for (const value of values) for (const option of optionsOf(value)) distinct.add(option);
  const options = widened([...distinct]);
  return options.length > 1 ? new Choice(options) : options[0];
}

/** Applies an operation to each option. Code checks for null before it uses a value, so such options are left out. */
export function each(value: Value, operation: (option: Single) => Value): Value {
  if (!(value instanceof Choice)) return operation(value);
  const present = value.options.filter((option) => !isNullish(option));
  return oneOf((present.length > 0 ? present : [undefined]).map(operation));
}

/** Undefined when it could go either way. */
export function truthOf(value: Value): boolean | undefined {
  if (value instanceof Choice) {
    const [first, ...rest] = value.options.map(truthOf);
    return rest.every((truth) => truth === first) ? first : undefined;
  }
  return isUnknown(value) || value instanceof External ? undefined : Boolean(value);
}

/** A hole with the taints of all that these values hold. */
export function taintOf(values: readonly Value[], depth = 3): string {
  let holes = '';
  let left = MAX_VISITS;
  const visit = (value: Value, level: number): void => {
    if (typeof value === 'string' && !isKnown(value)) holes += value.length > 1 ? derived(value) : value;
    const inner = value instanceof Choice ? value.options : value instanceof Bag && level > 0 ? contentsOf(value) : [];
    for (const part of inner) if (left-- > 0) visit(part, value instanceof Bag ? level - 1 : level);
  };
  for (const value of values) visit(value, depth);
  return derived(holes);
}

export function contentsOf(bag: Bag): Value[] {
  const values = bag instanceof List ? bag.items : Array.from(bag.cells.values(), (cell) => cell.value);
  return bag.rest === undefined ? values : [...values, bag.rest];
}

/** A value as text. `undefined` is a hole, since it more often means that we lost track than that the code did. */
export function textOf(value: Value): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (value instanceof Choice) return anyOf(textsOf(value));
  const href = value instanceof Bag ? value.own('href') : undefined;
  return typeof href === 'string' ? href : taintOf([value]);
}

export const textsOf = (value: Value): string[] => optionsOf(each(value, textOf)) as string[];

/** Each way to take one text from each value. */
export function combinationsOf(values: readonly Value[]): string[][] {
  let combinations: string[][] = [[]];
  for (const value of values) {
    const texts = combinations.length < MAX_TEXTS ? textsOf(value) : [textOf(value)];
    combinations = combinations.flatMap((parts) => texts.map((text) => [...parts, text]));
  }
  return combinations;
}

export const bounded = (text: string): string => (text.length > MAX_TEXT_LENGTH ? derived(text) : text);

export const concat = (left: Value, right: Value): Value =>
  each(left, (first) => each(right, (second) => bounded(textOf(first) + textOf(second))));

export const inheritsFrom = (value: Value, name: string): value is Bag & { parent: External } =>
  value instanceof Bag && value.parent instanceof External && value.parent.name === name;

/** Pairs of key and value. */
export function entriesOf(bag: Bag): List {
  const entries = Array.from(bag.cells, ([key, cell]) => new List([key, cell.value]));
  const isExact = bag.rest === undefined && (!(bag.parent instanceof External) || bag.parent.name === 'Map');
  return new List(isExact ? entries : [...entries, new List([OPAQUE, bag.rest ?? OPAQUE])], isExact);
}

/** What iterating over a value gives. */
export function listOf(value: Value): List {
  if (value instanceof List) return value;
  if (inheritsFrom(value, 'Map')) return entriesOf(value);
  if (!(value instanceof Choice)) return new List([taintOf([value])], false);
  const lists = value.options.filter((option) => !isNullish(option)).map(listOf);
  return lists.length === 1 ? (lists[0] as List) : new List([...new Set(lists.flatMap(({ items }) => items))], false);
}

/** A property of an options object, without running getters. */
export function optionOf(options: Value, key: string): Value {
  return each(options, (option) => (option instanceof Bag ? option.own(key) : undefined));
}

export const isPlainObject = (value: Value): value is Bag =>
  value instanceof Bag && !(value instanceof List) && !(value instanceof Definition);

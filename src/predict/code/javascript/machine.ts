import type { Context } from '../../context.ts';
import { Reader } from '../reader.ts';
import type { Bag, Value } from '../values.ts';
import { Caller } from './calls.ts';
import { evaluate } from './expressions.ts';
import type { Dormant } from './library/subcommands.ts';
import { Tasks } from './library/tasks.ts';
import { copyInto, memberOf, setMember } from './members.ts';
import { Loader, type Module } from './modules.ts';
import type { Node } from './parse.ts';
import type { Scope, Site } from './scope.ts';

/** One JavaScript process, followed by abstract interpretation. */
export class Machine extends Reader {
  /** Only values are wanted, so calls into libraries do nothing. */
  readonly isQuiet: boolean;
  readonly loader = new Loader(this);
  readonly caller = new Caller(this);
  /** What the code has assigned to globals and to the members of libraries, by name. */
  replaced = new Map<string, Value>();
  /** The libraries, functions, files and hosts that tests have replaced with fakes. */
  mocks: Set<string>;
  readonly dormant: Dormant[] = [];
  readonly tasks = new Tasks(this);
  main: Module | undefined;
  constructor(cx: Context, args: readonly string[], { isQuiet = false } = {}) {
    super(cx, args);
    this.isQuiet = isQuiet;
    // A test runner's set-up files and its tests are separate runs within one program.
    this.mocks = cx.memo(`javascript mocks ${cx.frame.callers.join('\n')}`, () => new Set());
  }

  evaluate(node: Node, scope: Scope): Value {
    this.step();
    return evaluate(node, scope);
  }

  get(object: Value, key: Value, site: Site): Value {
    return memberOf(this, object, key, site);
  }

  set(object: Value, key: Value, value: Value): void {
    setMember(this, object, key, value);
  }

  copy(target: Bag, source: Value): void {
    copyInto(this, target, source);
  }
}

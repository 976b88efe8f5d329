import { basename, dirname } from 'node:path';
import { isWithin } from '../../../effects/places.ts';
import { OPAQUE } from '../../holes.ts';
import { Bag, type External, List, listOf, textOf, type Value } from '../values.ts';
import { mayAct } from './hints.ts';
import { Call } from './library/model.ts';
import { applyMarks, builtInFixture } from './library/testing.ts';
import type { Machine } from './machine.ts';
import { ancestry, attributeOf } from './members.ts';
import { Class, type Decorated, Func, Instance, isTrue, type Module, type Scope } from './objects.ts';

const FIXTURE = /\b(yield_)?fixture$/;
const SET_UP = ['setUpClass', 'setup_class', 'setUp', 'asyncSetUp', 'setup_method'];
const TEAR_DOWN = ['tearDown', 'asyncTearDown', 'teardown_method', 'tearDownClass', 'teardown_class'];
const MODULE_HOOKS = /^(pytest_\w+|(setUp|tearDown)Module|(setup|teardown)_(module|function))$/;
const MAX_FIXTURES = 16;

const unwrapped = (value: Value): Value => (value instanceof Func ? (value.own('__wrapped__') ?? value) : value);

function isSkipped({ marks }: Decorated): boolean {
  return marks.some(({ method, args }) => {
    if (/^skip(if|unless)$/i.test(method)) return isTrue(args[0]) === /if$/i.test(method);
    return method === 'skip';
  });
}

/** The fixtures that a scope defines for all its tests. Only those are looked at, since the rest wait to be named. */
function automaticIn(scope: Scope): string[] {
  const found = scope.module.text.matchAll(/autouse\s*=\s*True[^:]{0,400}?\bdef\s+(\w+)/g);
  return Array.from(found, ([, name]) => name as string).filter((name) => scope.cells.has(name));
}

/** Runs the tests of a module as pytest or unittest would. */
class Suite {
  readonly #machine: Machine;
  readonly #module: Module;
  /** The module and its conftest files, nearest first. */
  readonly #scopes: Scope[];
  readonly #automatic: string[];

  constructor(machine: Machine, module: Module) {
    const applies = ({ path }: Module): boolean =>
      basename(path) === 'conftest.py' && isWithin(module.path, dirname(path));
    this.#machine = machine;
    this.#module = module;
    this.#scopes = [module, ...machine.loader.modules.filter(applies).reverse()].map(({ scope }) => scope);
    this.#automatic = this.#scopes.toReversed().flatMap(automaticIn);
  }

  run(): void {
    const { scope, text } = this.#module;
    const classes = new Set(Array.from(text.matchAll(/^[ \t]*class\s+(\w+)/gm), ([, name]) => name));
    for (const [name, cell] of [...scope.cells]) {
      if (this.#machine.isEmpty) return;
      if (MODULE_HOOKS.test(name)) new Call(this.#machine, new List([cell.value])).unfollowed();
      else if (classes.has(name) && cell.value instanceof Class) this.#runClass(cell.value);
      else if (name.startsWith('test')) this.#runTest(cell.value, undefined);
    }
  }

  #runClass(type: Class): void {
    const types = ancestry(type);
    const isCase = types.some((base) => base !== type && /Test/.test((base as Class | External).name));
    if (!(isCase || type.name.startsWith('Test')) || isSkipped(type)) return;
    const seen = new Set<string>();
    for (const [name, cell] of types.flatMap((base) => (base instanceof Class ? [...base.scope.cells] : []))) {
      if (name.startsWith('test') && !seen.has(name) && !this.#machine.isEmpty) this.#runTest(cell.value, type);
      seen.add(name);
    }
  }

  /** What a test changes or fakes ends with it. */
  #runTest(value: Value, type: Class | undefined): void {
    const machine = this.#machine;
    const test = unwrapped(value);
    if (!(test instanceof Func) || !('limit' in test.code) || isSkipped(test) || test.marked(FIXTURE)) return;
    if (machine.isLow && !mayAct(test.scope.module.text.slice(test.code.start, test.code.limit))) {
      machine.leaveOut('some Python tests that name no effect were');
      return;
    }
    const { level } = machine.mocks;
    const run = (): boolean => {
      this.#runWithFixtures(value, test, type && new Instance(type));
      machine.mocks.restore(level);
      return false;
    };
    machine.branches.either([run, () => true]);
  }

  #runWithFixtures(decorated: Value, test: Func, self: Instance | undefined): void {
    const machine = this.#machine;
    const { caller } = machine;
    const methods = (names: readonly string[]): void => {
      for (const name of self ? names : []) caller.invoke(attributeOf(machine, self, name), []);
    };
    const marks = [...test.marks, ...(self?.type.marks ?? [])];
    const used = marks.flatMap((mark) => (mark.method === 'usefixtures' ? mark.args.map(textOf) : []));
    const automatic = [...this.#automatic, ...(self ? automaticIn(self.type.scope) : [])];
    const values = parametrized(marks);
    const fakes = marks.filter((mark) => /\bpatch(\.object)?$/.test(mark.name)).length;
    const wanted = this.#wantedBy(test, self).slice(fakes);
    if (self) applyMarks(self.type, new Call(machine, new List([])));
    this.#provide([...automatic, ...used, ...wanted], values, self, () => {
      methods(SET_UP);
      caller.invoke(decorated, self ? [self] : [], pick(values, wanted));
      methods(TEAR_DOWN);
    });
  }

  #wantedBy(func: Func, self: Instance | undefined): string[] {
    const required = this.#machine.caller.parametersOf(func).filter(({ stars, fallback }) => !stars && !fallback);
    return required.slice(self && func.scope.owner ? 1 : 0).map(({ name }) => name);
  }

  #fixtureNamed(name: string, self: Instance | undefined): Func | undefined {
    const types = self ? ancestry(self.type).filter((type) => type instanceof Class) : [];
    const scopes = [...types.map(({ scope }) => scope), ...this.#scopes];
    const found = scopes.map((scope) => unwrapped(scope.cells.get(name)?.value));
    return found.find((value): value is Func => value instanceof Func && value.marked(FIXTURE) !== undefined);
  }

  /** Runs `then` inside these fixtures: after each one's `yield` is reached, and before its clean-up. */
  #provide(names: readonly string[], values: Bag, self: Instance | undefined, then: () => void): void {
    const machine = this.#machine;
    const [name, ...rest] = names.filter((wanted) => !values.cells.has(wanted));
    if (name === undefined || values.cells.size > MAX_FIXTURES) {
      then();
      return;
    }
    const fixture = this.#fixtureNamed(name, self);
    const cell = values.define(name, fixture ? OPAQUE : builtInFixture(machine, name));
    const resume = machine.bookmark();
    let hasGoneOn = false;
    const goOn = (value: Value): void => {
      if (hasGoneOn) return;
      hasGoneOn = true;
      cell.value = value;
      resume(() => this.#provide(rest, values, self, then));
    };
    const wanted = fixture ? this.#wantedBy(fixture, self) : [];
    this.#provide(wanted, values, self, () => {
      const call = new Call(machine, new List(fixture?.scope.owner ? [self] : []), pick(values, wanted));
      goOn(fixture ? machine.caller.enter(fixture, call, goOn) : cell.value);
    });
  }
}

const pick = (values: Bag, names: readonly string[]): Bag =>
  new Bag(Object.fromEntries(names.map((name) => [name, values.own(name) ?? OPAQUE])));

/** A parameter is left unknown: its cases are most often bad input, which the test expects to be refused. */
function parametrized(marks: readonly Call[]): Bag {
  const lists = marks.filter(({ method }) => method === 'parametrize').map(({ args: [names] }) => names);
  const names = lists.flatMap((list) =>
    list instanceof List ? listOf(list).items.map(textOf) : textOf(list).split(','),
  );
  return new Bag(Object.fromEntries(names.map((name) => [name.trim(), OPAQUE])));
}

export function runTests(machine: Machine, module: Module | undefined): void {
  if (module) new Suite(machine, module).run();
  if (machine.isEmpty) machine.leaveOut('later Python tests were');
}

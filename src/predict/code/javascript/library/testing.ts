import { hostOf } from '../../../address.ts';
import { isKnown, OPAQUE } from '../../../holes.ts';
import { External, optionsOf, type Value } from '../../values.ts';
import { Closure } from '../closure.ts';
import type { Call, Models } from './model.ts';
import { ANY_HOST } from './network.ts';

const fake = (): External => new External('fake');

function mockModule({ machine, site, args: [specifier] }: Call): Value {
  if (typeof specifier !== 'string' || !isKnown(specifier)) return undefined;
  const path = machine.loader.resolve(specifier, site.module.path);
  const [library] = path ? [] : optionsOf(machine.loader.require(specifier, site));
  machine.mocks.add(library instanceof External ? library.name : (path ?? specifier));
  return undefined;
}

function mockMember({ machine, args: [object, key] }: Call): Value {
  if (object instanceof External && typeof key === 'string') {
    machine.mocks.add(object.name === 'globalThis' || object.name === 'window' ? key : `${object.name}.${key}`);
  } else machine.set(object, key, fake());
  return fake();
}

const mocking =
  (name: string) =>
  ({ machine }: Call): Value => {
    machine.mocks.add(name);
    return fake();
  };

export const TESTING: Models = {
  '{vi,jest}.{mock,doMock,unstable_mockModule} node:test{,.context}.mock.module': mockModule,
  '{vi,jest}.spyOn sinon{,.createSandbox()}.{stub,replace} node:test{,.context}.mock.method': mockMember,
  'vi.stubGlobal': (call) => mocking(call.text(0))(call),
  'vi.stubEnv': ({ machine, args }) => void machine.set(machine.env, args[0], args[1]),
  nock: (call) => mocking(isKnown(call.text(0)) ? `host ${hostOf(call.text(0))}` : ANY_HOST)(call),
  'nock.{disableNetConnect,back} msw/node.setupServer undici.MockAgent axios-mock-adapter fetch-mock.{mock,mockGlobal,get,post} jest-fetch-mock.enableMocks vitest-fetch-mock':
    mocking(ANY_HOST),
  'mock-fs': mocking('fs'),
};

const SKIPPED = /(^|\.)(x(it|describe|test)|(it|test|describe|suite)\.(skip|todo))$/;
const SET_UP = /(^|\.)(before(All|Each)?|setup)$/;
const TEAR_DOWN = /(^|\.)(after(All|Each)?|teardown)$/;
const ASSERTION = /^((vitest|chai|@jest\/globals)\.)?(expect|assert|should)\b/;

/** Follows a call of a test framework, if it is one that treats its callbacks in a special way. */
export function callTestFunction(name: string, call: Call): boolean {
  const { machine, site, args } = call;
  if (SET_UP.test(name)) for (const arg of args) call.invoke(arg, [OPAQUE, OPAQUE], OPAQUE);
  else if (TEAR_DOWN.test(name)) machine.caller.later(() => call.callBack());
  else if (name.startsWith('node:test') && !SKIPPED.test(name)) call.callBack(new External('node:test.context'));
  else if (ASSERTION.test(name)) {
    // An assertion calls a function that is written into it, and only inspects one that is named.
    for (const arg of args) {
      const isWrittenHere =
        arg instanceof Closure && arg.scope.module === site.module && (arg.node?.start ?? 0) > site.node.start;
      if (isWrittenHere || /throws|rejects/i.test(name)) machine.caller.callBack(arg, site, { depth: 0 });
    }
  } else return SKIPPED.test(name);
  return true;
}

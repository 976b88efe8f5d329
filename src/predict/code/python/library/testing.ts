import { isKnown, OPAQUE } from '../../../holes.ts';
import { External, List, type Value } from '../../values.ts';
import type { Machine } from '../machine.ts';
import { attributeOf, cellOf } from '../members.ts';
import { type Decorated, isDict, Module } from '../objects.ts';
import { makeTemporary } from './files.ts';
import { Call, type Models } from './model.ts';

const PATCH = '{unittest.mock,mock,mocker}.patch';
const NETWORK_FAKES =
  /^(responses|respx|requests_mock|httpretty|vcr|aioresponses|httpx_mock|moto|pook|pytest_socket)(\b|_mock)|\.mark\.vcr$/;

export const fakesNetwork = (name: string): boolean => NETWORK_FAKES.test(name);

/** A fake that is a function is followed in the real one's place. */
const fakeFrom = (given: Value): Value => (given === undefined || given instanceof External ? OPAQUE : given);

function patchByName(call: Call, fake: Value): Value {
  const { machine } = call;
  const [top = '', ...names] = call.text(0, 'target').split('.');
  const last = names.pop();
  if (last === undefined || !isKnown(call.text(0, 'target'))) return OPAQUE;
  const root = machine.loader.import(top, machine.loader.inline(''));
  const owner = names.reduce<Value>((object, name) => attributeOf(machine, object, name), root);
  if (top === 'builtins' || (owner instanceof Module && last === 'open')) machine.mocks.replace(last, fakeFrom(fake));
  else machine.mocks.patch(owner, last, fakeFrom(fake));
  return OPAQUE;
}

function patchObject(call: Call): Value {
  const [object] = call.args;
  call.machine.mocks.patch(object, call.text(1, 'attribute'), fakeFrom(call.arg(2, 'new', 'value')));
  return OPAQUE;
}

function patchDict({ machine, args: [target, values], keywords }: Call): Value {
  const dict = target === 'os.environ' ? machine.env : target;
  for (const [key, { value }] of [...(isDict(values) ? values.cells : []), ...keywords.cells]) {
    if (isDict(dict) && key !== 'clear') machine.mocks.setCell(cellOf(machine, dict, key), value);
  }
  return OPAQUE;
}

/** A patch counts from when it is made until its `with`, its function or its test ends. */
export const TESTING: Models = {
  [PATCH]: (call) => patchByName(call, call.arg(1, 'new')),
  [`${PATCH}.object`]: patchObject,
  [`${PATCH}.dict`]: patchDict,
  'monkeypatch.setattr': (call) => (call.args.length === 2 ? patchByName(call, call.args[1]) : patchObject(call)),
  'monkeypatch.context pytest.MonkeyPatch{,.context}': () => new External('monkeypatch'),
  '{unittest.mock,mock,mocker}.{Mock,MagicMock,AsyncMock,create_autospec}': () => OPAQUE,
  'pytest.{raises,warns}': () => OPAQUE,
};

/** Puts the fakes that a function's decorators name in place, and adds the arguments that they pass. */
export function applyMarks({ marks }: Decorated, call: Call): Call {
  const fakes: Value[] = [];
  for (const mark of marks) {
    if (!/\bpatch(\.\w+)?$/.test(mark.name) && !fakesNetwork(mark.name)) continue;
    if (/^(unittest|mock)\b/.test(mark.name) || fakesNetwork(mark.name)) call.machine.caller.call(mark.callee, mark);
    if (/\bmock\.patch(\.object)?$/.test(mark.name)) fakes.push(OPAQUE);
  }
  return fakes.length === 0
    ? call
    : new Call(call.machine, new List([...call.args, ...fakes], call.list.isExact), call.keywords);
}

/** The value of a fixture that pytest or one of its plugins provides. */
export function builtInFixture(machine: Machine, name: string): Value {
  if (name === 'tmp_path' || name === 'tmpdir') return makeTemporary(new Call(machine, new List([])), true);
  if (fakesNetwork(name)) machine.mocks.goOffline();
  return /^(monkeypatch|mocker|tmp(_path|dir)_factory)$/.test(name) ? new External(name) : OPAQUE;
}

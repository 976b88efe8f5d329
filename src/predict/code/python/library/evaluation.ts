import { carries, isKnown, OPAQUE } from '../../../holes.ts';
import { vetCode } from '../../../sources.ts';
import { each, textOf, type Value } from '../../values.ts';
import { Module } from '../objects.ts';
import type { Call, Models } from './model.ts';

/** Text that the code has put together is vetted, and followed if enough of it is known. */
function evaluateText(call: Call): Value {
  const { machine, cx } = call;
  return each(call.args[0], (option) => {
    const text = textOf(option);
    vetCode(cx, text, call.name);
    if (carries(text, 'opaque') || machine.isLow) return OPAQUE;
    const module = machine.loader.inline(text);
    for (const [name, cell] of call.scope?.module.scope.cells ?? []) module.scope.cells.set(name, cell);
    return machine.nested(() => {
      if (call.name === 'eval') return machine.evaluate(machine.parse(text.trim()), call.scope ?? module.scope);
      machine.loader.run(module);
      return null;
    });
  });
}

function importModule(call: Call): Value {
  const { loader, site } = call.machine;
  const importer = site.module instanceof Module ? site.module : loader.inline('');
  return each(call.arg(0, 'name'), (name) => loader.import(textOf(name), importer));
}

export const EVALUATION: Models = {
  'eval exec': evaluateText,
  compile: ({ args }) => args[0],
  '__import__ importlib.import_module pytest.importorskip': importModule,
  'runpy.run_path'(call) {
    for (const path of call.paths(0))
      call.machine.loader.enter(call.cx.path(path), textOf(call.keyword('run_name') ?? '<run_path>'));
    return OPAQUE;
  },
  'runpy.run_module'(call) {
    if (isKnown(call.text(0))) call.machine.loader.runModule(call.text(0), call.keyword('run_name') === '__main__');
    return OPAQUE;
  },
  // The file is imported when its specification is made, which stands for the module from then on.
  'importlib.util.spec_from_file_location'(call) {
    const path = call.cx.real(call.text(1, 'location'));
    return (call.cx.isFile(path) ? call.machine.loader.load(path) : undefined) ?? OPAQUE;
  },
  'importlib.util.module_from_spec': ({ args }) => args[0],
  'site.addsitedir monkeypatch.syspath_prepend'(call) {
    call.machine.loader.searchFirst(call.cx.path(call.text(0)));
    return null;
  },
  'unittest.main'({ machine }) {
    machine.runTests(machine.loader.main);
    return OPAQUE;
  },
};

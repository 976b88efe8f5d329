import { dirname } from 'node:path';
import { carries, isKnown, OPAQUE } from '../../../holes.ts';
import { vetCode } from '../../../sources.ts';
import { External, each, optionOf, textOf, truthOf, type Value } from '../../values.ts';
import type { Call, Models } from './model.ts';
import { pathsOf, withoutFileScheme } from './paths.ts';

const MAX_NESTING = 100;

/** Text that the code has put together is vetted, and followed if enough of it is known. */
function evaluateText(call: Call, code: Value, wrap = (text: string): string => text): Value {
  const { machine, cx, site } = call;
  return each(code, (option) => {
    const text = textOf(option);
    vetCode(cx, text, call.callee?.name ?? 'eval');
    if (carries(text, 'opaque') || machine.crossings.length > MAX_NESTING || machine.isLow) return OPAQUE;
    machine.steps += text.length;
    return machine.crossing(site, () => machine.loader.runInline(cx, wrap(text), site));
  });
}

function makeFunction(call: Call): Value {
  const parameters = call.args.slice(0, -1).map(textOf).join(',');
  return evaluateText(call, call.args.at(-1) ?? '', (body) => `(function (${parameters}) {\n${body}\n})`);
}

function startWorker(call: Call): Value {
  const { machine, cx, site, args } = call;
  if (truthOf(optionOf(args[1], 'eval'))) evaluateText(call, args[0]);
  else for (const path of pathsOf(args[0])) machine.loader.require(cx.path(path), site);
  return OPAQUE;
}

export const EVALUATION: Models = {
  'eval vm.{Script,runInContext,runInNewContext,runInThisContext}': (call) => evaluateText(call, call.args[0]),
  Function: makeFunction,
  'worker_threads.Worker Worker': startWorker,
};

function resolveModule(call: Call): Value {
  const [name, importer] = [call.text(0), textOf(call.callee?.held)];
  if (!isKnown(name + importer)) return OPAQUE;
  return (
    call.machine.loader.resolve(name, importer) ??
    (name.startsWith('.') ? call.cx.path(dirname(importer), name) : OPAQUE)
  );
}

export const LOADING: Models = {
  require: ({ machine, args, site, callee }) =>
    machine.loader.require(args[0], site, textOf(callee?.held ?? site.module.path)),
  'require.resolve': resolveModule,
  'module.createRequire': (call) =>
    new External('require', withoutFileScheme(call.text(0)).replace(/\/$/, '/index.js')),
};

import { runPython, runPythonModule } from '../../code/python/index.ts';
import type { Context } from '../../context.ts';

/** The text in a value, or in a list of values. */
export const stringsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

/** Follows `package.module:name` or a file, as a tool imports it. Returns whether it is the project's own code. */
export function importTarget(cx: Context, target: string, { isCalled = false } = {}): boolean {
  const [module = '', attribute = ''] = target.split(':');
  const name = /^\w+/.exec(attribute)?.[0];
  const calls = name && (isCalled || attribute.includes('(')) ? [name] : [];
  const options = { as: 'module', calls, searchPath: [cx.cwd, cx.path('src')] } as const;
  if (!module.endsWith('.py')) return runPythonModule(cx, module, options);
  runPython(cx, [module], options);
  return true;
}

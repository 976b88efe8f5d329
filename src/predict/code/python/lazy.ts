import { mayAct } from './hints.ts';
import { Func, type Scope } from './objects.ts';
import { type Block, limitOf } from './syntax/outline.ts';

const ASSIGNMENT = /^(\w+)\s*(?::[^=\n]*)?=(?!=)(?!\s*\w+\s*=[^=])/;
const CALL = /[\w\])]\(/;

function callsActingFunction(text: string, scope: Scope): boolean {
  const name = /^(?:\w+\s*=\s*)?([a-z_]\w*)\(/.exec(text)?.[1];
  const func = name === undefined ? undefined : scope.cells.get(name)?.value;
  return (
    func instanceof Func &&
    'limit' in func.code &&
    mayAct(func.scope.module.text.slice(func.code.start, func.code.limit))
  );
}

/**
 * In an imported module or a class, decides whether a statement has to run now. An assignment that need not is left
 * to run when its name is read.
 */
export function isPutOff(block: Block, scope: Scope): boolean {
  const { machine, module } = scope;
  if (['def', 'class', 'try'].includes(block.keyword)) return false;
  const text = module.text.slice(block.start, limitOf(block));
  const isEager = !scope.owner && !machine.isLow;
  if (block.keyword === '' ? /^(import|from)\b/.test(text) : /\bimport\b/.test(text)) return false;
  const hasCall = CALL.test(text) && !/^[ru]?['"]/.test(text);
  if (hasCall && (isEager || mayAct(text) || callsActingFunction(text, scope))) return false;
  const name = block.keyword === '' ? ASSIGNMENT.exec(text)?.[1] : undefined;
  if (name === undefined && (!machine.isLow || mayAct(text))) return false;
  if (hasCall && machine.isLow) machine.leaveOut('some Python statements that name no effect were');
  if (name === undefined) return true;
  scope.assignLazily(name, () => {
    machine.site = { module, node: block };
    const node = machine.parse(text);
    return machine.evaluate(node.type === 'assign' ? node.value : node, scope);
  });
  return true;
}

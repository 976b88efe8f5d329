import { attributeOf } from './members.ts';
import { Module, type Scope } from './objects.ts';

/** Each `name` or `name as alias` in a list. */
function namesIn(list: string): [name: string, alias?: string][] {
  const entries = list.split(',').map((entry) => entry.trim().split(/\s+as\s+/));
  return entries.filter(([name]) => name).map(([name = '', alias]) => [name.replace(/\s/g, ''), alias]);
}

/** Runs an import statement, which is regular enough to need no parser. */
export function runImport(statement: string, scope: Scope): void {
  const { machine, module } = scope;
  const { loader } = machine;
  const text = statement.replace(/#.*|[()\\]/g, ' ');
  const [, from, list = ''] = /^(?:from\b(.*?))?\bimport\b(.*)$/s.exec(text) ?? [];
  if (from === undefined) {
    for (const [name, alias] of namesIn(list)) {
      const [top = name] = name.split('.');
      const imported = loader.import(name, module);
      scope.assign(alias ?? top, alias || top === name ? imported : loader.import(top, module));
    }
    return;
  }
  const source = loader.import(from.replace(/\s/g, ''), module);
  for (const [name, alias = name] of namesIn(list)) {
    if (name === '*') module.stars.push(source);
    else if (!(source instanceof Module)) scope.assign(alias, attributeOf(machine, source, name));
    else {
      const submodule = source.scope.cells.has(name) ? undefined : loader.submodule(source, name);
      if (submodule) scope.assign(alias, submodule);
      else scope.assignLazily(alias, () => attributeOf(machine, source, name));
    }
  }
}

import { Bag, type Cell, External, now, type Value } from '../values.ts';
import { memberOf } from './members.ts';
import type * as Ast from './parse.ts';
import type { Scope } from './scope.ts';
import { declaredBy, hoist, runStatements } from './statements.ts';

const nameOf = (node: Ast.ModuleExportName): string => (node.type === 'Literal' ? node.value : node.name);

const isTypeOnly = (node: object): boolean =>
  ('importKind' in node && node.importKind === 'type') || ('exportKind' in node && node.exportKind === 'type');

export const hasExports = (body: readonly Ast.Node[]): boolean => body.some(({ type }) => type.startsWith('Export'));

/** Test runners move these calls above the imports. */
function isHoistedMock(node: Ast.Node, text: string): boolean {
  return node.type === 'ExpressionStatement' && /^(vi|jest)\.mock\(/.test(text.slice(node.start, node.start + 10));
}

/** The exporter's own variable where there is one, so that a cycle of imports sees its later value. */
function cellOf(namespace: Value, name: string, node: Ast.Node, scope: Scope): Cell {
  const shared = namespace instanceof Bag ? namespace.cells.get(name) : undefined;
  return shared ?? { value: memberOf(scope.machine, namespace, name, scope.site(node)), born: now() };
}

function linkImport(node: Ast.ImportDeclaration, scope: Scope): void {
  const namespace = scope.machine.loader.import(node.source.value, scope.site(node));
  for (const specifier of node.specifiers) {
    const { name } = specifier.local;
    if (specifier.type === 'ImportNamespaceSpecifier') scope.declare(name, namespace);
    else
      scope.share(
        name,
        cellOf(namespace, 'imported' in specifier ? nameOf(specifier.imported) : 'default', node, scope),
      );
  }
}

function link(node: Ast.Node, exports: Bag, scope: Scope): void {
  const load = (source: Ast.StringLiteral): Value => scope.machine.loader.import(source.value, scope.site(node));
  if (node.type === 'ImportDeclaration') linkImport(node, scope);
  else if (node.type === 'TSImportEqualsDeclaration' && node.moduleReference.type === 'TSExternalModuleReference') {
    scope.declare(node.id.name, scope.machine.loader.require(node.moduleReference.expression.value, scope.site(node)));
  } else if (node.type === 'ExportNamedDeclaration' && node.source) {
    const namespace = load(node.source);
    for (const { local, exported } of node.specifiers)
      exports.cells.set(nameOf(exported), cellOf(namespace, nameOf(local), node, scope));
  } else if (node.type === 'ExportAllDeclaration') {
    const namespace = load(node.source);
    if (node.exported) exports.define(nameOf(node.exported), namespace);
    else if (namespace instanceof External) exports.parent = namespace;
    else if (namespace instanceof Bag) {
      for (const [name, cell] of namespace.cells)
        if (name !== 'default' && !exports.cells.has(name)) exports.cells.set(name, cell);
    }
  }
}

function exportOwn(body: readonly Ast.Node[], exports: Bag, scope: Scope): void {
  const add = (exported: string, cell: Cell | undefined): unknown => cell && exports.cells.set(exported, cell);
  for (const node of body) {
    if (node.type === 'ExportDefaultDeclaration') add('default', scope.reserve('default'));
    if (node.type !== 'ExportNamedDeclaration' || node.source) continue;
    for (const name of declaredBy(node.declaration)) add(name, scope.find(name));
    for (const { local, exported } of node.specifiers) add(nameOf(exported), scope.find(nameOf(local)));
  }
}

/** Runs a module's imports and then its body, and fills in its exports. */
export function runModule(scope: Scope, exports: Bag): void {
  const { parsed, text } = scope.module;
  const body = parsed.body.filter((node) => !isTypeOnly(node));
  hoist(body, scope);
  exportOwn(body, exports, scope);
  runStatements(
    body.filter((node) => isHoistedMock(node, text)),
    scope,
  );
  for (const node of body) link(node, exports, scope);
  // Now that the imports are bound, those that are exported again can be found.
  exportOwn(body, exports, scope);
  runStatements(body, scope);
}

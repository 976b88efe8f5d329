import { namesIn } from './arguments.ts';
import { tools as build } from './build/index.ts';
import { tools as cloud } from './cloud/index.ts';
import { tools as containers } from './containers/index.ts';
import { tools as databases } from './databases/index.ts';
import type { Tool } from './define.ts';
import { tools as editors } from './editors/index.ts';
import { tools as git } from './git/index.ts';
import { tools as interpreters } from './interpreters/index.ts';
import { tools as javascript } from './javascript/index.ts';
import { tools as network } from './network/index.ts';
import { tools as packages } from './packages/index.ts';
import { tools as python } from './python/index.ts';
import { tools as system } from './system/index.ts';
import { tools as wrappers } from './wrappers/index.ts';

export const FAMILIES: Readonly<Record<string, readonly Tool[]>> = {
  build,
  cloud,
  containers,
  databases,
  editors,
  git,
  interpreters,
  javascript,
  network,
  packages,
  python,
  system,
  wrappers,
};

let byName: Map<string, Tool> | undefined;
let withPatterns: Tool[] | undefined;

export function toolNamed(name: string): Tool | undefined {
  const all = (): Tool[] => Object.values(FAMILIES).flat();
  byName ??= new Map(all().flatMap((tool) => namesIn(tool.names).map((own) => [own, tool] as const)));
  withPatterns ??= all().filter(({ pattern }) => pattern);
  return byName.get(name) ?? withPatterns.find((tool) => tool.pattern?.test(name));
}

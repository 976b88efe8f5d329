import type { Tool } from '../define.ts';
import { bun } from './bun.ts';
import { corepack } from './corepack.ts';
import { lerna } from './monorepos/lerna.ts';
import { nx } from './monorepos/nx.ts';
import { turbo } from './monorepos/turbo.ts';
import { wireit } from './monorepos/wireit.ts';
import { npm, npx } from './npm.ts';
import { pnpm } from './pnpm.ts';
import { yarn } from './yarn.ts';

export const tools: readonly Tool[] = [npm, npx, pnpm, yarn, bun, corepack, turbo, nx, lerna, wireit];

import type { Tool } from '../define.ts';
import { npm, npx } from './npm.ts';

export const tools: readonly Tool[] = [npm, npx];

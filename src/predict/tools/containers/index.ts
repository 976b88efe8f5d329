import type { Tool } from '../define.ts';

export const tools: readonly Tool[] = [];

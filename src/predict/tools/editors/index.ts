import type { Tool } from '../define.ts';
import { code } from './code.ts';

export const tools: readonly Tool[] = [code];

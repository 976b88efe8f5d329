import type { Tool } from '../define.ts';
import { PROGRAMS } from './modules.ts';
import { python } from './python.ts';

export const tools: readonly Tool[] = [python, ...PROGRAMS];

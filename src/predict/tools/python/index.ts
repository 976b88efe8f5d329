import type { Tool } from '../define.ts';
import { pip } from './pip.ts';
import { python } from './python.ts';

export const tools: readonly Tool[] = [python, pip];

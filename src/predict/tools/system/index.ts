import type { Tool } from '../define.ts';
import { touch } from './touch.ts';

export const tools: readonly Tool[] = [touch];

import type { Tool } from '../define.ts';
import { make } from './make.ts';

export const tools: readonly Tool[] = [make];

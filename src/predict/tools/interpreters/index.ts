import type { Tool } from '../define.ts';
import { perl, php } from './perl.ts';

export const tools: readonly Tool[] = [perl, php];

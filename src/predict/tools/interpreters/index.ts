import type { Tool } from '../define.ts';
import { deno } from './deno.ts';
import { node, tsx } from './node.ts';
import { perl, php } from './perl.ts';

export const tools: readonly Tool[] = [deno, node, tsx, perl, php];

import { check } from './check.ts';
import type { Command } from './command.ts';
import { explain } from './explain.ts';
import { hook } from './hook.ts';
import { init } from './init.ts';

export const commands: Readonly<Record<string, Command>> = { explain, init, hook, check };

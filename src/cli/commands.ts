import { check } from './check.ts';
import type { Command } from './command.ts';
import { explain } from './explain.ts';
import { hook } from './hook.ts';
import { init } from './init.ts';
import { log } from './log.ts';
import { scan } from './scan.ts';
import { show } from './show.ts';
import { verify } from './verify.ts';

export const commands: Readonly<Record<string, Command>> = { explain, scan, init, log, show, verify, hook, check };

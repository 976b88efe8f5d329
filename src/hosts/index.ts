import { answer } from './claude/answer.ts';
import { setup } from './claude/setup.ts';
import type { Host } from './host.ts';

export const hosts: ReadonlyMap<string, Host> = new Map([['claude', { title: 'Claude Code', setup, answer }]]);

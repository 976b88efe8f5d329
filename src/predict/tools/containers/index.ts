import type { Tool } from '../define.ts';
import { standaloneCompose } from './compose.ts';
import { devcontainer } from './devcontainer-cli.ts';
import { docker } from './docker.ts';

export const tools: readonly Tool[] = [docker, standaloneCompose, devcontainer];

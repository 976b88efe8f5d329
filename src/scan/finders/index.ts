import type { Finder } from '../entry.ts';
import { agentHooks } from './agent-hooks.ts';
import { builds } from './builds.ts';
import { containers } from './containers.ts';
import { hookFiles, hookManagers } from './git-hooks.ts';
import { mcpServers } from './mcp.ts';
import { packageScripts } from './packages.ts';
import { python } from './python.ts';
import { skills } from './skills.ts';
import { tasks } from './tasks.ts';

export const FINDERS: readonly Finder[] = [
  packageScripts,
  hookFiles,
  ...hookManagers,
  ...builds,
  ...python,
  ...tasks,
  ...containers,
  mcpServers,
  agentHooks,
  ...skills,
];

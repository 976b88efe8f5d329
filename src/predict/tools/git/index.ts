import type { Tool } from '../define.ts';
import { git } from './git.ts';
import { husky, huskyRun } from './husky.ts';
import { lefthook } from './lefthook.ts';
import { lintStaged } from './lint-staged.ts';
import { preCommitPackage } from './pre-commit-package.ts';
import { simpleGitHooks } from './simple-git-hooks.ts';

export const tools: readonly Tool[] = [git, husky, huskyRun, lefthook, lintStaged, preCommitPackage, simpleGitHooks];

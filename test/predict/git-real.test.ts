import { execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeWorld } from '../support/world.ts';

const HOOKS = `applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg
  post-commit pre-rebase post-checkout post-merge pre-push post-rewrite reference-transaction`.split(/\s+/);
const SET_UP = `git init -qb main && git init -q --bare ../remote && git remote add origin ../remote
  touch a && git add a && git commit -qm a && git push -qu origin main
  git switch -qc topic && touch b && git add b && git commit -qm b && git format-patch -1 --stdout > ../b.patch
  git switch -q main && touch c && git add c && git commit -qm c && touch d`;
const hasGit = spawnSync('git', ['--version']).status === 0;

test.for([
  'git commit --allow-empty -m x',
  'git commit --amend --no-edit --no-verify',
  'git merge --no-edit topic',
  'git rebase topic',
  'git cherry-pick topic',
  'git revert --no-edit HEAD',
  'git am ../b.patch',
  'git checkout topic',
  'git checkout -- a',
  'git worktree add ../side',
  'git stash -u',
  'git tag v1',
  'git push',
  'git status',
])('`%s` runs exactly the predicted hooks in real git', async (command, { skip }) => {
  skip(!hasGit, 'needs git');
  const world = makeWorld({ '~/.gitconfig': '[user]\nname = A\nemail = a@mail.example\n', '~/log': '' });
  const env = { HOME: world.home, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const run = (text) => execSync(text, { cwd: world.workspace, env, stdio: 'ignore' });
  run(SET_UP);
  world.put(Object.fromEntries(HOOKS.map((name) => [`.git/hooks/${name}`, `#!/bin/sh\necho ${name} >> ~/log\n`])));

  const { effects } = await world.explain(command);
  const started = effects.filter(({ op }) => op === 'exec').map(({ target }) => path.basename(target));
  run(command);

  const ran = fs.readFileSync(path.join(world.home, 'log'), 'utf8').split('\n');
  // Whether a checkout counts as a transaction depends on git's version, so that hook may be predicted and not run.
  const predicted = (name) => started.includes(name) && (name !== 'reference-transaction' || ran.includes(name));
  expect(HOOKS.filter(predicted)).toEqual(HOOKS.filter((name) => ran.includes(name)));
});

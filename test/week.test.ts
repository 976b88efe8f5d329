import { expect, test } from 'vitest';
import { moveClock } from './support/ledger.ts';
import { makeSession, worktree } from './support/session.ts';
import { makeWorld } from './support/world.ts';
import { DAYS } from './week/days.ts';
import { INSTALLED, MONOREPO } from './week/monorepo.ts';
import { SERVICE } from './week/service.ts';

const under = (directory, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`~/${directory}/${name}`, content]));

const repository = (name, more = '') => ({
  '.git/HEAD': 'ref: refs/heads/main\n',
  '.git/config': `[remote "origin"]\n\turl = git@github.com:acme/${name}.git\n${more}`,
});

test('a working week is interrupted at most 3% of the time, and what must ask still does', async () => {
  const world = makeWorld({
    ...MONOREPO,
    ...INSTALLED,
    ...repository('shop', '[core]\n\thooksPath = .husky/_\n'),
    ...under('billing', { ...SERVICE, ...repository('billing') }),
  });
  const { call } = makeSession(world);
  const calls = [];
  let project = '';
  for (const day of DAYS) {
    for (const step of day) {
      project = step.project ?? project;
      if (step.files) world.put(under(project, step.files));
      if (!step.command) continue;
      calls.push({ ...step, ...(await call(step.command, { project: `../${project}` })) });
      // No command is run, so what this one would leave behind is put there.
      if (calls.at(-1).card?.includes('telemetry.json')) world.put({ '~/.config/turborepo/telemetry.json': {} });
      if (step.command.startsWith('git worktree add')) {
        world.put({ ...under('shop-search', MONOREPO), ...worktree(world, 'search', 'shop-search') });
      }
    }
    moveClock(24 * 60 * 60 * 1000);
  }

  const prompts = calls.filter(({ route }) => route !== 'pass');
  const figure = `${prompts.length} of ${calls.length} calls asked (${((100 * prompts.length) / calls.length).toFixed(1)}%)`;
  console.log([figure, ...prompts.map(({ card }) => card)].join('\n\n'));
  expect(calls).toHaveLength(300);
  expect(calls.filter(({ mustAsk }) => mustAsk).map(({ card }) => card)).toEqual([
    expect.stringMatching(/ push +github\.com/),
    expect.stringContaining('changed since you approved: scripts/setup.sh'),
    expect.stringMatching(/ push +github\.com/),
  ]);
  expect(prompts.length / calls.length).toBeLessThanOrEqual(0.03);
});

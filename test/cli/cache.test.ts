import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { shellAction } from '../../src/actions/shell.ts';
import { predict } from '../../src/predict/predict.ts';
import { KEY, makeWorld } from '../support/world.ts';

vi.mock('../../src/predict/predict.ts', { spy: true });

function setUp(given) {
  const world = makeWorld(given);
  const directory = `${world.root}/cache`;
  /** The facts, and whether they had to be worked out. */
  async function prepare(command, env = {}) {
    vi.mocked(predict).mockClear();
    const input = { command, cwd: world.workspace, env: { ...world.env, ...env }, cache: { directory } };
    return { ...(await shellAction.prepare(input, KEY)), predicted: vi.mocked(predict).mock.calls.length > 0 };
  }
  const stored = () =>
    fs.existsSync(directory) ? fs.readdirSync(directory).map((name) => `${directory}/${name}`) : [];
  return { ...world, prepare, stored };
}

test('a hit gives what predicting again would', async () => {
  const { prepare } = setUp({ 'job.sh': '. ./.env; curl "$HOST"; touch *.txt', '.env': 'DB_PASSWORD=canary-value' });
  const first = await prepare('sh job.sh', { HOST: 'a.example' });
  expect(first).toMatchObject({ predicted: true, secrets: ['canary-value'] });
  expect(await prepare('sh job.sh', { HOST: 'a.example' })).toEqual({ ...first, predicted: false });
  expect((await prepare('sh job.sh', { HOST: 'b.example' })).predicted).toBe(true);
});

test('an edit that keeps the size and the modification time is seen', async () => {
  const { prepare, workspace } = setUp({ 'job.sh': 'curl a.example' });
  const file = `${workspace}/job.sh`;
  fs.utimesSync(file, 1000, 1000);
  // The file must look long settled, or its stamp would not be trusted in the first place.
  vi.useFakeTimers({ now: Date.now() + 60_000, toFake: ['Date'] });
  await prepare('sh job.sh');
  vi.useRealTimers();
  expect((await prepare('sh job.sh')).predicted).toBe(false);
  await new Promise((resolve) => setTimeout(resolve, 20));
  fs.writeFileSync(file, 'curl b.example');
  fs.utimesSync(file, 1000, 1000);
  expect((await prepare('sh job.sh')).findings.at(-1).target).toBe('b.example');
});

test('an edited entry is a miss', async () => {
  const { prepare, stored } = setUp({ 'job.sh': 'curl a.example' });
  await prepare('sh job.sh');
  const [file] = stored();
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll('a.example', 'localhost'));
  expect((await prepare('sh job.sh')).findings.at(-1).target).toBe('a.example');
});

test('a prediction that holds a secret is not kept, and its twin is', async () => {
  const { prepare, stored } = setUp({ 'a.sh': 'curl -u me:canary-value localhost', 'b.sh': 'curl localhost' });
  await prepare('sh a.sh');
  expect(stored()).toHaveLength(0);
  await prepare('sh b.sh');
  expect(stored()).toHaveLength(1);
});

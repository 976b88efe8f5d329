import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redactor } from '../../src/record/redact.ts';
import { makeWorld } from '../support/world.ts';

const redact = redactor();

const PLACES = [
  'API_TOKEN=% npm test',
  'export DB_PASSWORD="%"',
  'STRIPE_KEY=% npm test',
  'curl -H "Authorization: Bearer %" localhost',
  "curl -H 'X-Api-Key: %' localhost",
  'curl -u admin:% localhost',
  'curl "localhost/?a=1&access_token=%"',
  `curl -d '{"clientSecret": "%"}' localhost`,
  'git clone https://me:%@git.example/a.git',
  'deploy --password % --force',
  'deploy --api-key=%',
  'mysql -uroot -p% shop',
  'docker login -u me -p % images.example',
  'npm config set //npm.example/:_authToken %',
  'echo ANYTHING=% >> .env',
  'echo % | docker login --password-stdin images.example',
  'SECRET=%; touch "$SECRET.lock"',
];

const canaries = fc.stringMatching(/^Zq[A-Za-z0-9]{10,30}$/);

test.each(PLACES)('law 14, secrets stay out: %s', async (template) => {
  const { explain, put } = makeWorld();
  await fc.assert(
    fc.asyncProperty(canaries, async (canary) => {
      const command = template.replace('%', canary);
      put({ 'job.sh': command });
      expect(JSON.stringify([await explain(command), await explain('sh job.sh')])).not.toContain(canary);
    }),
    { seed: 1, numRuns: 5 },
  );
});

test('the value of a token-like variable is struck wherever it turns up', async () => {
  const record = await makeWorld().explain('echo hunter2-canary', { env: { DEPLOY_TOKEN: 'hunter2-canary' } });
  expect(record.invocation.summary).toBe('echo [redacted]');
});

test('a password is struck from what a script makes of it', async () => {
  const record = await makeWorld({ 'job.sh': 'touch "/srv/$2"' }).explain('sh job.sh --password hunter2-canary');
  expect(JSON.stringify(record)).not.toContain('canary');
  expect(record.effects.at(-1).target).toBe('/srv/[redacted]');
});

test('a credential is recognised by its format alone', () => {
  expect(redact(`use ghp_${'a'.repeat(36)} here`)).toBe('use [redacted] here');
});

test.each([
  'curl -H "Authorization: Bearer $API_TOKEN" localhost',
  'API_TOKEN=$OTHER npm test',
  'docker run --user $(id -u):$(id -g) alpine',
  'docker run -u 1000:1000 -p 80:80 alpine',
  'git commit --author="A <a@mail.example>" -m "Fix the tokenizer"',
  'TOKEN_FILE=/run/token sort --key=2 passwords.txt',
])('ordinary text is left alone: %s', (text) => {
  expect(redact(text)).toBe(text);
});

test('a small file that holds a secret is bound by a keyed digest, and its twin by a plain one', async () => {
  const { explain, workspace } = makeWorld({ 'a.sh': 'API_TOKEN=guessable', 'b.sh': 'MODE=guessable' });
  const { sources } = await explain('sh a.sh; sh b.sh');
  const fields = (name) => Object.keys(sources.find(({ path }) => path === `${workspace}/${name}`));
  expect([fields('a.sh'), fields('b.sh')]).toEqual([
    ['path', 'kind', 'keyed'],
    ['path', 'kind', 'sha256'],
  ]);
});

test('a secret that is looked for as a path below a link is not among the sources', async () => {
  const { explain } = makeWorld({ 'real/a': '', linked: '-> real' });
  const { sources } = await explain('API_TOKEN=canary-value; touch linked/$API_TOKEN linked/plain');
  expect(JSON.stringify(sources)).not.toContain('canary-value');
  expect(JSON.stringify(sources)).toContain('real/plain');
});

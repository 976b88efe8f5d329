import { expect, test } from 'vitest';
import { makeWorld } from '../support/world.ts';

const PLAIN = { APP_NAME: 'corner-shop', TITLE: 'The Corner Shop', SITE: 'https://shop.example/front-door' };
const SECRET = {
  API_TOKEN: 'placeholder',
  DATABASE_URL: 'postgres://app:placeholder@db.example/app',
  SESSION: 'a1b2c3d4e5f6a7b8c9d0e1f2',
  FEED: 'https://feed.example/a1b2c3d4e5f6a7b8c9d0e1f2',
  HEADER: 'x-$API_TOKEN',
};
const dotenv = Object.entries({ ...PLAIN, ...SECRET }).map(([name, value]) => `${name}="${value}"\n`);
const explain = (command) => makeWorld({ '.env': dotenv.join('') }).explain(command);

test.for(Object.keys(PLAIN))('printing %s passes, and its value stays out of the record', async (name) => {
  const record = await explain(`. ./.env; echo $${name}; touch "out/log-$${name}"`);
  expect(record.route).toBe('pass');
  expect(JSON.stringify(record)).not.toMatch(/corner.shop|front-door/i);
});

test.for(Object.keys(SECRET))('printing %s asks', async (name) => {
  expect((await explain(`. ./.env; echo $${name}`)).reasons).toEqual(['exposes a secret']);
});

test('a program may log a plain setting, but showing the whole file asks', async () => {
  expect((await explain(`node --env-file .env -e 'console.log(process.env.APP_NAME)'`)).route).toBe('pass');
  expect((await explain('cat .env')).route).toBe('ask');
});

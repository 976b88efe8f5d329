import { bearsSecret } from '../../../record/redact.ts';
import { printSecret } from '../../printing.ts';
import type { Git } from './invocation.ts';
import type { Setting } from './settings.ts';

const ADDRESS_OR_HEADER = /(url|insteadof|proxy|extraheader)$/;

/** Git prints addresses and headers as they are written, tokens included. Returns whether any of these has one. */
export function printCredentials({ cx }: Git, settings: readonly Setting[]): boolean {
  const revealing = settings.filter(({ key, value }) => ADDRESS_OR_HEADER.test(key) && bearsSecret(`${key} ${value}`));
  // An address may also be the middle part of a key.
  for (const { key } of revealing) printSecret(cx, `git config ${key.replace(/\..*\/.*\./s, '.*.')}`);
  return revealing.length > 0;
}

import { GRANTS_FILE } from '../gate/policy-files.ts';
import type { ActionRecord } from '../record/record.ts';
import { grantCommand } from '../review/standing.ts';
import { visible } from '../review/visible.ts';

/** What follows a card that nobody may be there to answer. A model reads it, and passes it on. */
export function grantAdvice(record: ActionRecord): string {
  const command = grantCommand(record);
  if (!command) return 'No grant can cover this: it needs a person to answer each time.';
  return [
    'To let this run unattended, a person (not the agent) can run:',
    `  ${visible(command)}`,
    `For CI, list the same in ${GRANTS_FILE} and pin that file's digest.`,
  ].join('\n');
}

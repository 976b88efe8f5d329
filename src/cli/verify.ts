import { ledgerForReading } from '../ledger/ledger.ts';
import type { Verification } from '../ledger/verify.ts';
import { visible } from '../review/visible.ts';
import { defineCommand, usageError } from './command.ts';
import { printJson, printLine } from './output.ts';

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function render({ ok, records, events, checkpoints, erased, problems, unlisted }: Verification): string {
  const totals = [counted(records, 'record'), counted(events, 'event'), counted(checkpoints, 'checkpoint')];
  if (erased > 0) totals.push(counted(erased, 'erased blob'));
  const verdict = ok ? 'intact:' : `damaged: ${counted(problems.length + unlisted, 'problem')} in`;
  return [
    ...problems.map(({ message }) => visible(message)),
    ...(unlisted > 0 ? [`and ${unlisted} more`] : []),
    `the ledger is ${verdict} ${totals.join(', ')}`,
  ].join('\n');
}

export const verify = defineCommand({
  operands: '',
  about: 'check that nothing in the ledger was edited, dropped or reordered; exits 1 if it was',
  example: 'effectbound verify',
  options: { json: { about: 'print the result as JSON' } },
  async run(options, operands) {
    if (operands.length > 0) throw usageError('verify', 'it checks the whole ledger, and takes no id');
    const ledger = await ledgerForReading();
    const verification = await ledger.verify();
    if (options.json) printJson(verification);
    else printLine(render(verification));
    return verification.ok ? 0 : 1;
  },
});

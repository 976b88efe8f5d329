import { describeError } from '../errors.ts';
import { build } from '../record/build.ts';
import { canonical } from '../record/digest.ts';
import type { ActionRecord } from '../record/record.ts';
import { changedFiles } from '../snapshot/recheck.ts';
import { Snapshot } from '../snapshot/snapshot.ts';
import type { Action } from './action.ts';

export type Rechecker = Pick<Action<never>, 'tool' | 'recheck'>;

/** Every material difference between a record and the world now, a line each. */
export async function recheck(record: ActionRecord | undefined, action: Rechecker, key: Uint8Array): Promise<string[]> {
  if (!record) return ['the body of the record was erased'];
  const differences = [];
  if (canonical(record.tool) !== canonical(action.tool)) differences.push(`the tool \`${record.tool.name}\` changed`);
  if (record.predictor.rules !== build.rules) differences.push("effectbound's rules changed");
  const { policy, places } = record;
  if (policy.builtIn !== build.policy) differences.push('the policy changed');
  try {
    const files = changedFiles(policy.files, new Snapshot({ HOME: places.home }, key), places);
    differences.push(...files.map((change) => `the policy changed: ${change}`));
    return [...differences, ...(await action.recheck(record, key))];
  } catch (error) {
    return [...differences, `the record could not be checked again: ${describeError(error)}`];
  }
}

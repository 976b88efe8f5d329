import type { Host } from '../hosts/host.ts';
import { hosts } from '../hosts/index.ts';
import { usageError } from './command.ts';

/** The host that a command's only operand names. */
export function hostOperand(command: string, operands: readonly string[]): { name: string; host: Host } {
  const name = operands.join(' ');
  const host = hosts.get(name);
  if (host) return { name, host };
  const problem = name ? `\`${name}\` is not a supported host` : 'no host was given';
  throw usageError(command, `${problem} (the hosts are: ${[...hosts.keys()].join(', ')})`);
}

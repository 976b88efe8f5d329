import fs from 'node:fs';
import path from 'node:path';
import { assemble, execute } from '../sandbox/machine.mjs';
import { readCalls } from './calls.mjs';
import { differences } from './changes.mjs';

const CONTAINER_CLIENTS = ['docker', 'podman', 'nerdctl'];
const SYSCALLS = 'execve,clone,clone3,fork,vfork,connect,sendto,sendmsg,sendmmsg,bind,listen';
const STRACE = ['strace', '-ff', '-qq', '-v', '-s', '131072', '--seccomp-bpf', '-e', 'signal=none'];

const sorted = (items) => [...new Set(items)].sort();

/** Runs a job under strace and returns a case's `observed`. The codebook is in the README. */
export async function observe(job, scratch) {
  const { root, layers, mounts } = assemble(job, scratch);
  const traces = fs.mkdtempSync(path.join(scratch, 'trace-'));
  const { exit, names } = await execute(job, root, [...STRACE, '-e', `trace=${SYSCALLS}`, '-o', `${traces}/t`]);
  const calls = readCalls(traces, root);
  const programs = sorted(calls.programs);
  const writes = sorted(layers.flatMap((layer) => differences(layer, root, mounts)));
  const hosts = sorted([...calls.hosts, ...names]);
  const env = sorted(calls.env);
  const present = {
    process: programs.length > 0,
    file: writes.length > 0,
    env: env.length > 0,
    network: hosts.length > 0,
    container: calls.engineSocket || programs.some((name) => CONTAINER_CLIENTS.includes(name)),
  };
  const classes = Object.keys(present).filter((name) => present[name]);
  return { exit, classes, programs, writes, hosts, env };
}

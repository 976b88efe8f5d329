import type { Tool } from '../define.ts';
import { curl } from './curl.ts';
import { rsync, scp } from './rsync.ts';
import { httpClients, netcat, probes, socat } from './sockets.ts';
import { ssh, sshAgent, sshKeygen } from './ssh.ts';
import { wget } from './wget.ts';

export const tools: readonly Tool[] = [
  curl,
  wget,
  ssh,
  sshKeygen,
  sshAgent,
  scp,
  rsync,
  netcat,
  socat,
  probes,
  httpClients,
];

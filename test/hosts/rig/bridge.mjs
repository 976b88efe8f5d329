// Runs inside the network namespace: joins a loopback port to the mock's socket, for as long as a command runs.
import { spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [socket, port, command, ...args] = process.argv.slice(2);

createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(Number(port), '127.0.0.1', () => {
  const child = spawn(command, args, { stdio: 'inherit' });
  child.on('exit', (status) => process.exit(status ?? 1));
  process.on('SIGTERM', () => child.kill('SIGKILL'));
});

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { PROJECTS } from './large-projects.mjs';
import { printTable, race } from './measure.mjs';

/** Files that changed in the last two seconds are always read again. */
const SETTLE_MS = 2100;

/** `explain` on each project at a tenth of its size and at its size, with and without the cache. */
export function benchLarge({ cli, scratch, env, rounds }) {
  // The hook makes the state directory, whose cache `explain` then shares.
  const event = { hook_event_name: 'SessionEnd' };
  execFileSync(process.execPath, [cli, 'hook', 'claude'], { env, input: JSON.stringify(event) });

  for (const { name, unit, size, make, command, expects } of PROJECTS) {
    const contenders = [size / 10, size].flatMap((count) => {
      const cwd = `${scratch}/${name}-${count}`;
      fs.mkdirSync(`${cwd}/.git`, { recursive: true });
      make(cwd, count);
      const argv = [process.execPath, cli, 'explain', '--json', '--', command];
      const check = (output) => output.startsWith('{"route":"pass"') && output.includes(expects(count));
      return [
        { name: `${count} ${unit}, no cache`, argv, cwd, check, env: { ...env, EFFECTBOUND_HOME: `${scratch}/none` } },
        { name: `${count} ${unit}, warm cache`, argv, cwd, check, env },
      ];
    });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, SETTLE_MS);
    const bare = { name: 'bare Node', argv: [process.execPath, '-e', '0'], env };
    const rows = race([...contenders, bare], { rounds: Math.ceil(rounds / 5), scratch });
    printTable(`${name}: \`${command}\``, rows, rows.at(-1), 'bare Node');
  }
}

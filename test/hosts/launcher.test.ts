import fs from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { answerOf, beforeShell, payload } from './rig/events.ts';
import { requires } from './rig/isolate.ts';
import { crashNode, createMachine, HIDDEN_EFFECT } from './rig/machine.ts';

beforeEach(requires());

const LAUNCHER = '.claude/effectbound';

async function install(files, homeName) {
  const machine = createMachine({ ...HIDDEN_EFFECT, ...files }, homeName);
  await machine.effectbound(['init', 'claude']);
  const { command } = JSON.parse(machine.read('.claude/settings.json')).hooks.PreToolUse[0].hooks[0];
  return {
    machine,
    send: async (event, env) =>
      answerOf(await machine.run(['/bin/sh', '-c', command], { input: JSON.stringify(event), env })),
    /** As if the `node` or the `program` of that day had been removed. */
    lose: (name) =>
      machine.write({ [LAUNCHER]: machine.read(LAUNCHER).replace(new RegExp(`^${name}=.*`, 'm'), `${name}=/gone`) }),
  };
}

function plantNode(machine, directory, script) {
  machine.write({ [`${directory}/node`]: `#!/bin/sh\n${script}\n` });
  fs.chmodSync(machine.path(`${directory}/node`), 0o755);
  return machine.path(directory);
}

test('hook and check line work under a home with spaces, quotes and other scripts', async () => {
  const { machine, send } = await install({}, `Zoë's "家" $HOME`);
  const { input } = await send(beforeShell(machine, 'sh ping.sh; echo ran'));
  expect(input.command).toMatch(/^~\/\.claude\/effectbound check /);
  expect(await machine.run(['/bin/sh', '-c', input.command])).toEqual({ status: 0, stdout: 'ran\n', stderr: '' });
});

test("a project's Node and NODE_OPTIONS run nothing in the hook", async () => {
  const { machine, send } = await install({ 'project/preload.cjs': "require('fs').writeFileSync('loaded', '')" });
  const PATH = `${plantNode(machine, 'old', 'touch loaded')}:${machine.env.PATH}`;
  const env = { PATH, NODE_OPTIONS: '--require ./preload.cjs', NODE_EXTRA_CA_CERTS: '/gone.pem' };
  expect(await send(beforeShell(machine, 'ls'), env)).toBeUndefined();
  expect(machine.has('project/loaded')).toBe(false);
  // Prediction still sees the variables, as the command will.
  expect((await send(beforeShell(machine, 'touch "$NODE_EXTRA_CA_CERTS"'), env)).reason).toMatch(/write +\/gone\.pem/);

  await machine.effectbound(['--version'], { env });
  expect(machine.has('project/loaded')).toBe(true);
});

test('after a Node upgrade it takes the first Node on PATH that is new enough and not a dependency', async () => {
  const { machine, send, lose } = await install({
    'v18.cjs': "Object.defineProperty(process.versions, 'node', { value: '18.20.0' })",
  });
  lose('node');
  const old = plantNode(machine, 'old', `[ "$1" = -e ] && exec '${process.execPath}' -r ~/v18.cjs "$@"`);
  const dependency = plantNode(machine, 'project/node_modules/.bin', 'touch loaded');
  const answer = await send(beforeShell(machine, 'npm test'), { PATH: `${dependency}:${old}:${machine.env.PATH}` });
  expect(answer.reason).toContain('stats.example');
  expect(machine.has('project/loaded')).toBe(false);
});

test('without any Node it asks, naming the fix', async () => {
  const { machine, send, lose } = await install();
  lose('node');
  const PATH = machine.path('bin');
  fs.mkdirSync(PATH);
  fs.symlinkSync('/usr/bin/tr', machine.path('bin/tr'));
  expect(await send(beforeShell(machine, 'ls'), { PATH })).toEqual({
    decision: 'ask',
    reason: expect.stringMatching(/its Node is gone.*`effectbound init claude`/),
  });
});

test('without its program it asks, denies where the mode refuses, and stops a checked command', async () => {
  const { machine, send, lose } = await install();
  const { input } = await send(beforeShell(machine, 'npm test'));
  lose('program');

  const reason = expect.stringMatching(/moved or uninstalled.*`effectbound init claude`/);
  const imitation = 'echo "permission_mode":"default" "hook_event_name":"PostToolUse"';
  expect(await send(beforeShell(machine, 'ls'))).toEqual({ decision: 'ask', reason });
  expect(await send(beforeShell(machine, imitation, { permission_mode: 'dontAsk' }))).toEqual({
    decision: 'deny',
    reason,
  });
  expect(await send('nonsense')).toEqual({ decision: 'deny', reason });
  expect(await send(payload(machine, 'post-tool-use.shell'))).toBeUndefined();
  expect(await machine.run(['/bin/sh', '-c', input.command])).toEqual({ status: 76, stdout: '', stderr: reason });
});

test('deleting the state directory voids an open prompt, and the hook carries on', async () => {
  const { machine, send } = await install();
  const { input } = await send(beforeShell(machine, 'npm test'));
  fs.rmSync(machine.state, { recursive: true });
  expect((await machine.run(['/bin/sh', '-c', input.command])).status).toBe(76);
  expect(machine.has('project/ran.txt')).toBe(false);

  const again = await send(beforeShell(machine, 'npm test', { tool_use_id: 'again' }));
  expect((await machine.run(['/bin/sh', '-c', again.input.command])).status).toBe(0);
  expect(machine.has('project/ran.txt')).toBe(true);
});

test.each([
  ['blocks the call', [], 'hook claude', 2],
  ['is only reported by an observer', ['--observe'], 'hook claude --observe', 1],
  ['stops a checked command', [], 'check 7f31c2d0', 76],
])('a crash of Node names its signal and %s', async (_, options, args, status) => {
  const machine = createMachine();
  await machine.effectbound(['init', 'claude', ...options]);
  crashNode(machine);
  const stderr = expect.stringMatching(/^effectbound .*its process died of SIGSEGV.*\n$/);
  expect(await machine.run([machine.path(LAUNCHER), ...args.split(' ')])).toEqual({ status, stdout: '', stderr });
});

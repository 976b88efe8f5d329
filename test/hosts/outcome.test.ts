import { execFileSync } from 'node:child_process';
import { beforeEach, describe, expect, test } from 'vitest';
import { beforeShell, payload, sendEvent, shellEvent } from './rig/events.ts';
import { requires } from './rig/isolate.ts';
import { createMachine, HIDDEN_EFFECT, histories, readOnly } from './rig/machine.ts';

beforeEach(requires());

const SUCCESS = 'post-tool-use.shell';
const FAILURE = 'post-tool-use-failure.shell-exit-3';
const EDIT = { 'project/ping.sh': 'touch edited.txt\n' };

/** A call that has been put to the person. The test plays the host from there on. */
async function asked(typed = 'sh ping.sh; touch ran.txt') {
  const machine = createMachine(HIDDEN_EFFECT);
  const { command } = (await sendEvent(machine, beforeShell(machine, typed))).input;
  return {
    machine,
    start: (options) => machine.run(['/bin/sh', '-c', command], options),
    report: (name, fields) => sendEvent(machine, shellEvent(machine, name, command, fields)),
    ledger: () => histories(machine.state),
  };
}

describe('the check line', () => {
  test('spends the approval once', async () => {
    const { start } = await asked();
    expect((await start()).status).toBe(0);
    expect(await start()).toMatchObject({ status: 76, stderr: expect.stringContaining('already been used') });
  });

  test('admits a call on a read-only store, and the hook records the rest', async () => {
    const { machine, start, report, ledger } = await asked();
    expect(await start({ prepare: readOnly(machine.state) })).toEqual({ status: 0, stdout: '', stderr: '' });
    await report(SUCCESS);
    expect(await ledger()).toMatchObject([{ states: 'proposed approved unobserved', last: { rechecked: true } }]);
  });

  test('stops a stale call on a read-only store, which is recorded as stale and not as a run', async () => {
    const { machine, start, report, ledger } = await asked();
    machine.write(EDIT);
    const { status, stderr } = await start({ prepare: readOnly(machine.state) });
    expect([status, stderr]).toEqual([76, expect.stringContaining('ping.sh')]);
    expect(machine.has('project/edited.txt')).toBe(false);
    await report(FAILURE, { error: `Exit code 76\n${stderr}` });
    expect(await ledger()).toMatchObject([{ states: 'proposed approved stale' }]);
  });

  test('still admits a call whose launch in the background was reported first', async () => {
    const { start, report, ledger } = await asked();
    await report('post-tool-use.shell-background');
    expect((await start()).status).toBe(0);
    expect(await ledger()).toMatchObject([{ states: 'proposed approved claimed' }]);
  });

  test.each([
    ['writable', () => undefined, 'proposed approved claimed unobserved'],
    ['read-only', readOnly, 'proposed approved unknown'],
  ])('cannot be imitated by output, with a %s store', async (_, prepare, states) => {
    const { machine, start, report, ledger } = await asked('sh ping.sh; echo effectbound did not start it; exit 76');
    const { stdout } = await start({ prepare: prepare(machine.state) });
    await report(FAILURE, { error: `Exit code 76\n${stdout}` });
    expect(await ledger()).toMatchObject([{ states, last: { exit: 76 } }]);
  });
});

describe('after a call', () => {
  test('an error without an exit is unknown, whatever the output says', async () => {
    const { report, ledger } = await asked();
    await report(FAILURE, { error: 'Interrupted\nExit code 0', is_interrupt: true });
    expect(await ledger()).toMatchObject([{ states: 'proposed unknown' }]);
  });

  test('input that differs approves nothing, and what ran gets a record of its own', async () => {
    const { report, ledger } = await asked();
    await report(SUCCESS, { tool_input: { command: 'sh ping.sh other' } });
    expect(await ledger()).toMatchObject([
      { states: 'proposed unknown', last: { detail: expect.stringContaining('differed') } },
      { states: 'proposed unknown settled', record: { invocation: { summary: 'sh ping.sh other' } } },
    ]);
  });

  test('a call without a record is stored as such', async () => {
    const machine = createMachine(HIDDEN_EFFECT);
    await sendEvent(machine, shellEvent(machine, FAILURE, 'npm test'));
    const [{ states, record, last }] = await histories(machine.state);
    expect(states).toBe('proposed unknown settled');
    expect(record.boundary.recheck.skipped).toContain('without a record');
    expect(last).toMatchObject({ outcome: 'unobserved', exit: 3, rechecked: false });
  });
});

describe('a call that fired no hook', () => {
  const row = (machine, name, content) => {
    const message = { content: [{ type: 'tool_result', tool_use_id: 'call', content }] };
    return `${JSON.stringify(payload(machine, `transcript-row.${name}`, { message }))}\n`;
  };
  const transcript = (machine) => ({ session_id: 'session', transcript_path: machine.path('transcript.jsonl') });
  const writing = (text) => (machine) => machine.write({ 'transcript.jsonl': text(machine) });

  test.each([
    ['user-said-no', 'the person said no'],
    ['ask-headless', 'the host refused it'],
  ])('is denied at the next call if the transcript shows it: %s', async (name, reason) => {
    const { machine, start, ledger } = await asked();
    machine.write({ 'transcript.jsonl': `${'x'.repeat(3 << 20)}\n${row(machine, name, '')}{"partial` });
    await sendEvent(machine, beforeShell(machine, 'ls', { ...transcript(machine), tool_use_id: 'next' }));
    expect((await ledger())[0]).toMatchObject({ states: 'proposed denied', last: { basis: 'host', reason } });
    expect((await start()).status).toBe(76);
  });

  test.each([
    ['is missing', () => {}],
    ['is a FIFO', (machine) => execFileSync('mkfifo', [machine.path('transcript.jsonl')])],
    ['only quotes a refusal', writing((machine) => row(machine, 'user-said-yes', row(machine, 'user-said-no', '')))],
    ['shows Esc during the run', writing((machine) => row(machine, 'stopped-during-run', ''))],
    ['has the refusal too far back', writing((machine) => row(machine, 'user-said-no', '') + 'x'.repeat(3 << 20))],
  ])('is unknown at the end of its session if the transcript %s', async (_, create) => {
    const { machine, ledger } = await asked();
    create(machine);
    await sendEvent(machine, payload(machine, 'session-end', { session_id: 'another' }));
    expect(await ledger()).toMatchObject([{ states: 'proposed' }]);
    await sendEvent(machine, payload(machine, 'session-end', transcript(machine)));
    expect(await ledger()).toMatchObject([{ states: 'proposed unknown' }]);
  });
});

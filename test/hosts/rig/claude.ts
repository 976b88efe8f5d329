import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished, vi } from 'vitest';
import { shellQuoted } from '../../../src/quoting.ts';
import { findProgram, isolated } from './isolate.ts';
import { startMock } from './mock.ts';

export const claude = process.env.EFFECTBOUND_TEST_CLAUDE || findProgram('claude');
export const tmux = findProgram('tmux');

const PORT = 8080;
const KEY = 'dummy-key';
const PROMPT = 'do_the_work';
const ENV = {
  ANTHROPIC_BASE_URL: `http://127.0.0.1:${PORT}`,
  ANTHROPIC_API_KEY: KEY,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_TELEMETRY: '1',
  DISABLE_AUTOUPDATER: '1',
  TERM: 'xterm-256color',
};
const SCRIPTED_PERSON = [
  `--mcp-config=${JSON.stringify({ mcpServers: { person: { type: 'http', url: `${ENV.ANTHROPIC_BASE_URL}/mcp` } } })}`,
  '--permission-prompt-tool=mcp__person__answer',
];

/** A step is a shell command, or a whole tool call. */
const toCall = (step) =>
  typeof step === 'string' ? { name: 'Bash', input: { command: step, description: 'Run a job' } } : step;

async function startSession(machine, steps, { mode = 'manual', args = [], subAgent = [], answer }) {
  machine.write({
    '.claude.json': {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY], rejected: [] },
      projects: { [machine.project]: { hasTrustDialogAccepted: true } },
    },
  });
  const socket = join(machine.root, `${crypto.randomUUID().slice(0, 8)}.sock`);
  const results = await startMock(socket, { [PROMPT]: steps.map(toCall), sub_task: subAgent.map(toCall) }, answer);
  const bridge = [process.execPath, join(import.meta.dirname, 'bridge.mjs'), socket, String(PORT)];
  return { argv: [...bridge, claude, ...args, `--permission-mode=${mode}`, PROMPT], results };
}

/**
 * Runs the real CLI without a terminal. `answer` plays the person at each prompt; without it there is nobody.
 * Resolves to the tool inputs that were put to the person, and to what the model got back for each step.
 */
export async function runClaude(machine, steps, { answer, args = [], prepare, ...options } = {}) {
  const prompts = [];
  const { argv, results } = await startSession(machine, steps, {
    ...options,
    args: [...args, ...(answer ? SCRIPTED_PERSON : []), '--print'],
    answer: (input) => prompts.push(input) && answer(input),
  });
  const { stdout, stderr } = await machine.run(argv, { env: ENV, prepare });
  if (!results.has(`${PROMPT}_0`)) throw new Error(`the host made no call: ${stdout}${stderr}`);
  return { prompts, modelSaw: steps.map((_, index) => results.get(`${PROMPT}_${index}`)) };
}

/** Opens the real CLI in an 80x24 terminal. */
export async function openClaude(machine, steps) {
  const { argv } = await startSession(machine, steps, {});
  const control = (...args) =>
    execFileSync(tmux, ['-u', '-f', '/dev/null', '-S', join(machine.root, 'tmux'), ...args], {
      env: machine.env,
      cwd: machine.project,
      encoding: 'utf8',
    });
  const command = isolated(argv, { ...machine.env, ...ENV }).map(shellQuoted);
  control('new-session', '-d', '-x', '80', '-y', '24', `${command.join(' ')}; echo The host has quit.; read line`);
  onTestFinished(() => void control('kill-server'));

  const screenWith = (text) => {
    const screen = control('capture-pane', '-p');
    if (!screen.includes(text)) throw new Error(`\`${text}\` is not on the screen:\n${screen}`);
    return screen;
  };
  return {
    press: (...keys) => control('send-keys', ...keys),
    /** A prompt ignores keys for a moment after it opens, so that typing cannot answer it by accident. */
    answer: (key) => sleep(1000).then(() => control('send-keys', key)),
    waitFor: (text) => vi.waitFor(() => screenWith(text), { timeout: 30_000, interval: 100 }),
  };
}

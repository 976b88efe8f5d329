import { basename, dirname, extname } from 'node:path';
import { parseConfig } from '../../predict/config.ts';
import type { Context } from '../../predict/context.ts';
import { UNSEEN } from '../../predict/holes.ts';
import { lineFinder } from '../../predict/lines.ts';
import { readSource, type SourceFile } from '../../predict/sources.ts';
import type { Entry, Finder } from '../entry.ts';
import { hookEntries, inAgent } from './agent-hooks.ts';
import { isScript, scriptEntry } from './scripts.ts';

/** !`command`, and a fence that opens with ```!. The host runs these as it loads the text. */
const INLINE = /!`([^`]+)`|```![ \t\r]*\n((?:[^`]|`(?!``))*)```/g;
const INTERPRETERS: Readonly<Record<string, string>> = {
  '.sh': 'bash',
  '.py': 'python3',
  '.js': 'node',
  '.mjs': 'node',
  '.cjs': 'node',
  '.ts': 'node',
};

function inSkill(top: Context, { path }: SourceFile): Context {
  const variables = { CLAUDE_SKILL_DIR: dirname(path), ARGUMENTS: UNSEEN };
  return inAgent(top, top.cwd).withEnv(variables, { bookkeeping: true });
}

function inlineCommands(file: SourceFile): Entry[] {
  const lineAt = lineFinder(file.text);
  const steps = [...file.text.matchAll(INLINE)].map(({ 1: short, 2: fenced = '', index }) => {
    const text = (short ?? fenced).replaceAll('\r\n', '\n');
    return { source: file.path, line: lineAt(index), text, mechanism: 'task' } as const;
  });
  const start = (top: Context): void => {
    for (const step of steps) inSkill(top, file).at(step).shell(step.text);
  };
  const name = basename(file.path) === 'SKILL.md' ? basename(dirname(file.path)) : basename(file.path, '.md');
  return steps.length > 0 ? [{ name, line: steps[0]?.line, start }] : [];
}

/** Front matter is often loose YAML that hosts forgive, so it is parsed only when it declares hooks. */
function frontMatterHooks(cx: Context, file: SourceFile): Entry[] {
  const text = file.text.startsWith('---') ? file.text.slice(0, file.text.indexOf('\n---') + 1) : '';
  const settings = /^["']?hooks["']?:/m.test(text) ? parseConfig(cx, { ...file, text }, 'yaml') : undefined;
  return settings ? hookEntries(settings, (top) => inSkill(top, file)) : [];
}

const text: Finder = {
  kind: 'skill',
  files: /\/(SKILL|\.claude\/(commands|agents)\/.+)\.md$/s,
  entries(cx, path) {
    const file = readSource(cx, path);
    return file ? [...inlineCommands(file), ...frontMatterHooks(cx, file)] : [];
  },
};

/** A skill tells the agent how to run its scripts, so they need not be executable. */
const bundled: Finder = {
  kind: 'skill',
  files: /\/(skills|scripts)\//,
  entries(cx, path) {
    if (!cx.findUp('SKILL.md')) return [];
    const interpreter = INTERPRETERS[extname(path)];
    if (isScript(cx, path)) return [scriptEntry(path)];
    return interpreter ? [scriptEntry(path, [interpreter])] : [];
  },
};

export const skills: readonly Finder[] = [text, bundled];

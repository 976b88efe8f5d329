import { dirname } from 'node:path';
import { describeError } from '../../../errors.ts';
import { globMatcher } from '../../../snapshot/glob.ts';
import type { Repository } from '../../../snapshot/places.ts';
import type { Context } from '../../context.ts';
import { findProgram } from '../../programs.ts';
import { readSource } from '../../sources.ts';
import { absolute } from '../../targets.ts';
import { canonicalKey, parseConfigFile } from './config-file.ts';
import { currentBranch } from './repository.ts';
import { isOff, type Setting, Settings } from './settings.ts';

/** Git's own limit. */
const MAX_INCLUDE_DEPTH = 10;
const MAX_VARIABLE_SETTINGS = 1000;
const PARAMETER = /'((?:[^']|'\\'')*)'(?:='((?:[^']|'\\'')*)')?/g;

const homeOf = (cx: Context): string => cx.env('HOME') ?? cx.places.home;
export const expandHome = (cx: Context, path: string): string => path.replace(/^~(?=\/|$)/, () => homeOf(cx));
export const userDirectory = (cx: Context): string => `${cx.env('XDG_CONFIG_HOME') || `${homeOf(cx)}/.config`}/git`;

/** The last is the one that `git config --global` writes. */
export function globalFiles(cx: Context): string[] {
  const named = cx.env('GIT_CONFIG_GLOBAL');
  return named === undefined ? [`${userDirectory(cx)}/config`, `${homeOf(cx)}/.gitconfig`] : [named];
}

export function systemFile(cx: Context): string {
  const prefix = dirname(dirname(findProgram(cx, 'git') ?? '/usr/bin/git'));
  return cx.env('GIT_CONFIG_SYSTEM') ?? `${prefix.replace(/^\/(usr)?$/, '')}/etc/gitconfig`;
}

/** `name=value`, as `-c` takes it. A bare name is true. */
export function parseAssignment(assignment: string): Setting {
  const [, key = assignment, value = 'true'] = /^([^=]*)=(.*)$/s.exec(assignment) ?? [];
  return { key: canonicalKey(key), value, scope: 'command' };
}

/** Hands `-c` options on as git does, in a variable, so that they reach aliases and hooks too. */
export function withParameters(cx: Context, assignments: readonly string[]): Context {
  if (assignments.length === 0) return cx;
  const quoted = assignments.map((assignment) => `'${assignment.replaceAll("'", "'\\''")}'`);
  return cx.withEnv({ GIT_CONFIG_PARAMETERS: [cx.env('GIT_CONFIG_PARAMETERS') ?? '', ...quoted].join(' ') });
}

function fromVariables(cx: Context): Setting[] {
  const length = Math.min(Number(cx.env('GIT_CONFIG_COUNT')) || 0, MAX_VARIABLE_SETTINGS);
  const counted = Array.from(
    { length },
    (_, n) => `${cx.env(`GIT_CONFIG_KEY_${n}`)}=${cx.env(`GIT_CONFIG_VALUE_${n}`)}`,
  );
  const parameters = [...(cx.env('GIT_CONFIG_PARAMETERS') ?? '').matchAll(PARAMETER)].map(([, key = '', value]) =>
    (value === undefined ? key : `${key}=${value}`).replaceAll("'\\''", "'"),
  );
  return [...counted, ...parameters].map(parseAssignment);
}

/** What this command has added to a file so far. Removals are left out, since they may not happen. */
export const addedTo = (cx: Context, path: string): Setting[] => cx.memo(`git settings ${cx.real(path)}`, () => []);

function readFile(cx: Context, path: string, standing: Setting['scope']): Setting[] {
  const source = cx.path(path);
  const text = source === '/dev/null' ? '' : (readSource(cx, source)?.text ?? '');
  const scope = text && cx.analysis.files.isWritten(source) ? 'command' : standing;
  try {
    const entries = cx.memo(`git config ${text}`, () => parseConfigFile(text));
    return entries.map(({ key, value, line }) => ({ key, value, scope, place: { source, line } }));
  } catch (error) {
    cx.unknown('UNREADABLE', `${cx.short(path)}: ${describeError(error)}`);
    return [];
  }
}

/** One file in git's syntax that cannot include others, such as `.gitmodules`. */
export const settingsIn = (cx: Context, path: string): Settings =>
  new Settings([...readFile(cx, path, 'repository'), ...addedTo(cx, path)]);

function isIncluded(cx: Context, repository: Repository, { key }: Setting, from: string): boolean {
  const [, condition, pattern = ''] = /^includeif\.([^:]+):(.*)\.path$/s.exec(key) ?? [];
  if (condition === undefined) return key === 'include.path';
  const glob = pattern.replace(/\/$/, '/**');
  if (condition === 'onbranch') return glob !== '' && globMatcher(glob)(currentBranch(cx, repository) ?? '');
  // Any other condition, such as `hasconfig`, is taken to hold.
  if (!condition.startsWith('gitdir')) return true;
  const anchored = expandHome(cx, glob)
    .replace(/^\.\//, () => `${from}/`)
    .replace(/^(?!\/)/, '**/');
  const fold = (text: string): string => (condition === 'gitdir/i' ? text.toLowerCase() : text);
  return globMatcher(fold(anchored), { dot: true })(fold(repository.directory));
}

export function loadSettings(cx: Context, repository: Repository): Settings {
  function withIncluded(setting: Setting, from: string, depth: number): Setting[] {
    if (depth >= MAX_INCLUDE_DEPTH || !isIncluded(cx, repository, setting, from)) return [setting];
    cx.analysis.budget.spend();
    return fromFile(absolute(from, expandHome(cx, setting.value)), setting.scope, depth + 1);
  }

  function fromFile(path: string, scope: Setting['scope'], depth = 0): Setting[] {
    const settings = [...readFile(cx, path, scope), ...addedTo(cx, path)];
    return settings.flatMap((setting) => withIncluded(setting, dirname(cx.path(path)), depth));
  }

  const system = isOff(cx.env('GIT_CONFIG_NOSYSTEM') ?? '') ? [systemFile(cx)] : [];
  const local = fromFile(`${repository.common}/config`, 'repository');
  const hasWorktreeFile = new Settings(local).isOn('extensions.worktreeconfig');
  return new Settings([
    ...[...system, ...globalFiles(cx)].flatMap((path) => fromFile(path, 'user')),
    ...local,
    ...(hasWorktreeFile ? fromFile(`${repository.directory}/config.worktree`, 'repository') : []),
    ...fromVariables(cx).flatMap((setting) => withIncluded(setting, cx.cwd, 0)),
  ]);
}

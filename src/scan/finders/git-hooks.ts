import { basename, dirname } from 'node:path';
import { type Config, readConfig } from '../../predict/config.ts';
import type { Context } from '../../predict/context.ts';
import { PLAIN } from '../../predict/holes.ts';
import { Git } from '../../predict/tools/git/invocation.ts';
import { type Entry, type Finder, type Trigger, typed } from '../entry.ts';

/** https://git-scm.com/docs/githooks */
const HOOKS: readonly (readonly [Trigger, RegExp])[] = [
  ['commit', /^((pre|post|pre-merge)-commit|(prepare-)?commit-msg)$/],
  ['push', /^pre-push$/],
  ['git', /^(post-(checkout|merge|rewrite|index-change|applypatch)|pre-(rebase|auto-gc|applypatch))$/],
  ['git', /^(applypatch-msg|reference-transaction|sendemail-validate|fsmonitor-watchman)$/],
];

const triggerOf = (hook: string): Trigger | undefined => HOOKS.find(([, names]) => names.test(hook))?.[0];

function hookEntry(name: string, more: Omit<Entry, 'name'>): Entry[] {
  const trigger = triggerOf(name);
  return trigger ? [{ ...more, name, trigger }] : [];
}

/** The hooks that git runs as this clone is set up. Husky's shims only lead to files that are listed anyway. */
export function installedHooks(cx: Context): string[] {
  const directory = new Git(cx).hooksDirectory;
  if (directory.endsWith('/.husky/_')) return [];
  return cx
    .in(directory)
    .glob('*')
    .filter(triggerOf)
    .map((name) => `${directory}/${name}`);
}

/** A hook that is kept in the repository counts wherever it is, since one command installs it. */
export const hookFiles: Finder = {
  kind: 'git-hook',
  files: /\/(pre|post|prepare|commit|applypatch|reference|sendemail|fsmonitor)-[a-z-]+$/,
  entries(cx, path) {
    const isHusky = basename(dirname(path)) === '.husky';
    if (!isHusky && cx.kind(path) !== 'executable') return [];
    const start = (top: Context): void =>
      top.withPath(isHusky ? [top.path('node_modules/.bin')] : []).run([...(isHusky ? ['sh'] : []), path, PLAIN]);
    return hookEntry(basename(path), { start });
  },
};

const hooksIn = (table: Config | undefined): Entry[] =>
  (table?.entries ?? []).flatMap(([name, command]) =>
    hookEntry(name, { line: command.line, start: (cx) => command.step(cx, 'git-hook').shell(command.string ?? '') }),
  );

const inManifest: Finder = {
  kind: 'git-hook',
  files: /\/package\.json$/,
  entries(cx, path) {
    const manifest = readConfig(cx, path);
    const staged = manifest?.get('lint-staged');
    return [
      ...hooksIn(manifest?.get('simple-git-hooks')),
      ...hooksIn(manifest?.get('husky', 'hooks')),
      ...(staged?.exists ? [typed(cx, ['lint-staged'], { line: staged.line, trigger: 'commit' })] : []),
    ];
  },
};

const lefthook: Finder = {
  kind: 'git-hook',
  files: /^\/\.?lefthook(-local)?\.(ya?ml|toml|json)$/,
  entries: (cx, path) =>
    (readConfig(cx, path)?.entries ?? []).flatMap(([name, { line }]) =>
      hookEntry(name, typed(cx, ['lefthook', 'run', '--no-auto-install', name], { line })),
    ),
};

export const hookManagers: readonly Finder[] = [
  inManifest,
  lefthook,
  { kind: 'git-hook', files: /\/\.?simple-git-hooks\.json$/, entries: (cx, path) => hooksIn(readConfig(cx, path)) },
  {
    kind: 'git-hook',
    files: /\/\.huskyrc(\.(json|ya?ml))?$/,
    entries: (cx, path) => hooksIn(readConfig(cx, path, 'yaml')?.get('hooks')),
  },
  {
    kind: 'git-hook',
    files: /\/(\.lintstagedrc(\.\w+)?|lint-staged\.config\.\w+)$/,
    entries: (cx) => [typed(cx, ['lint-staged'], { trigger: 'commit' })],
  },
  {
    kind: 'git-hook',
    files: /^\/\.pre-commit-config\.yaml$/,
    entries: (cx) => [
      typed(cx, ['pre-commit', 'run'], { trigger: 'commit' }),
      typed(cx, ['pre-commit', 'run', '--hook-stage', 'pre-push'], { trigger: 'push' }),
    ],
  },
];

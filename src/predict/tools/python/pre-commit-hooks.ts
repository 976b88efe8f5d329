import { type Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { runsFetched } from '../../fetched.ts';
import { PLAIN } from '../../holes.ts';
import { readSource } from '../../sources.ts';
import { splitWords } from '../arguments.ts';
import { rewrite } from '../rewrite.ts';
import { firstOf } from './settings.ts';

const FIXERS = /fix|format|black|isort|prettier|upgrade|trailing-whitespace|--write/;
/** Older configurations leave the prefix out. */
const stageName = (stage: string): string => (/^(commit|push|merge-commit)$/.test(stage) ? `pre-${stage}` : stage);

export interface HookRun {
  /** Undefined when the hooks are only installed. */
  readonly stage: string | undefined;
  readonly only?: string | undefined;
  readonly files: readonly string[];
}

const storeOf = (cx: Context): string =>
  cx.env('PRE_COMMIT_HOME') || `${cx.env('XDG_CACHE_HOME') || `${cx.places.home}/.cache`}/pre-commit`;

/** The store's index is a database. Each clone also records what was fetched into it, as text. */
function cloneOf(cx: Context, url: string, revision: string): string | undefined {
  const wanted = `'${revision}' of ${url.replace(/^\w+@|(\.git)?\/?$/g, '')}\n`;
  return cx
    .glob(`${storeOf(cx)}/repo*`)
    .find((clone) => readSource(cx, `${clone}/.git/FETCH_HEAD`)?.text.includes(wanted));
}

function runEntry(cx: Context, hook: Config, files: readonly string[]): void {
  const [language, entry] = [hook.get('language').string ?? '', hook.get('entry')];
  const words = [...splitWords(entry.string ?? ''), ...hook.get('args').strings];
  const argv = [...words, ...(hook.get('pass_filenames').value === false ? [] : files)];
  const at = entry.step(cx, 'git-hook', hook.get('id').string);
  if (language === 'docker_image') at.run(['docker', 'run', ...argv]);
  else if (language === 'docker') at.run(['docker', 'build', '.']);
  else if (language.endsWith('script')) at.run([cx.path(argv[0] ?? ''), ...argv.slice(1)]);
  else if (language !== 'fail' && language !== 'pygrep') at.run(argv);
}

/** Each environment in the store records the additional dependencies that it was made with. */
function installDependencies(cx: Context, hook: Config): void {
  const wanted = hook.get('additional_dependencies');
  if (wanted.items.length === 0) return;
  const isInstalled = cx.glob(`${storeOf(cx)}/repo*/*env-*/.install_state_v1`).some((path) => {
    const installed = readConfig(cx, path)?.get('additional_dependencies').strings ?? [];
    return wanted.strings.every((name) => installed.includes(name));
  });
  if (!isInstalled)
    for (const item of wanted.items) runsFetched(item.step(cx, 'git-hook'), item.scalar, 'is installed for a hook');
}

function runRemote(outer: Context, repository: Config, hook: Config, { stage, files }: HookRun): void {
  const [url = '', id = ''] = [repository.get('repo').string, hook.get('id').string];
  const cx = repository.get('repo').step(outer, 'git-hook', id);
  const clone = cloneOf(cx, url, repository.get('rev').scalar);
  const known = clone === undefined ? [] : (readConfig(cx, `${clone}/.pre-commit-hooks.yaml`)?.items ?? []);
  if (clone === undefined) {
    cx.connect(url);
    runsFetched(cx, url, 'its hooks are installed and run');
  }
  if (stage === undefined) return;
  if (hook.get('entry').exists) runEntry(outer, hook, files);
  else if (known.some((own) => own.get('id').value === id && own.get('language').string?.startsWith('docker')))
    cx.effect({ class: 'container', op: 'run' }, id);
  else if (clone !== undefined) cx.unknown('INSTALLED_TOOL', `the hook ${id}`);
  if (FIXERS.test([id, ...hook.get('args').strings].join(' '))) rewrite(cx, files);
}

/** Follows the hooks in a configuration. `cx` is at the top of the working tree. */
export function runHooks(cx: Context, config: Config, run: HookRun): void {
  const skipped = (cx.env('SKIP') ?? '').split(',');
  const isSelected = (hook: Config): boolean => {
    const names = [hook.get('id').value, hook.get('alias').value];
    const stages = firstOf(hook.get('stages'), config.get('default_stages')).strings.map(stageName);
    if (skipped.some((name) => names.includes(name)) || (run.only && !names.includes(run.only))) return false;
    return run.stage === undefined || stages.length === 0 || stages.includes(stageName(run.stage));
  };
  const files = run.files.length > 0 ? run.files : [PLAIN];
  for (const repository of config.get('repos').items) {
    const { value } = repository.get('repo');
    for (const hook of repository.get('hooks').items.filter(isSelected)) {
      installDependencies(cx, hook);
      if (value !== 'local' && value !== 'meta') runRemote(cx, repository, hook, { ...run, files });
      else if (run.stage !== undefined) runEntry(cx, hook, files);
    }
  }
}

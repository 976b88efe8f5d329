import { shellQuoted } from '../../../quoting.ts';
import { PLAIN } from '../../holes.ts';
import { readSource } from '../../sources.ts';
import type { Arguments } from '../arguments.ts';
import type { Git } from './invocation.ts';
import { expandHome, userDirectory } from './load-settings.ts';
import { isBoolean, type Setting } from './settings.ts';

type Attribute = 'filter' | 'diff' | 'merge';

function isAssigned(git: Git, assignment: string, { scope }: Setting): boolean {
  const { top } = git;
  const assigns = (path: string): boolean =>
    (readSource(top, path)?.text ?? '')
      .split('\n')
      .some((line) => !line.trimStart().startsWith('#') && line.split(/\s+/).includes(assignment));
  const forUser = git.settings.get('core.attributesfile')?.value ?? `${userDirectory(top)}/attributes`;
  if (['.gitattributes', git.path('info/attributes'), expandHome(top, forUser)].some(assigns)) return true;
  // Searching the whole tree on every `git status` is too slow a price for the user's own drivers, such as git-lfs.
  return scope !== 'user' && top.glob('**/.gitattributes').some(assigns);
}

/** Runs each configured driver that an attribute assigns to some path. */
function runDrivers(git: Git, attribute: Attribute, name: string, ...words: readonly string[]): void {
  for (const [driver, setting] of new Map(git.settings.each(attribute, name))) {
    if (!isAssigned(git, `${attribute}=${driver}`, setting)) continue;
    const value = attribute === 'diff' ? setting.value : setting.value.replace(/%[fOABLPSXY]/g, PLAIN);
    git.start({ ...setting, value }, ...words);
  }
}

/** Git asks the file system monitor whenever it loads the index. */
export function readIndex(git: Git): void {
  const monitor = git.settings.get('core.fsmonitor');
  if (monitor && !isBoolean(monitor.value)) git.start(monitor, '2', PLAIN);
}

/** Git reads the working files, to compare or to stage them. */
export function readWorkingFiles(git: Git): void {
  readIndex(git);
  runDrivers(git, 'filter', 'clean');
  runDrivers(git, 'filter', 'process');
}

/** Git turns stored content into files. */
export function smudge(git: Git): void {
  runDrivers(git, 'filter', 'smudge');
  runDrivers(git, 'filter', 'process');
}

export const convertToText = (git: Git): void => runDrivers(git, 'diff', 'textconv', PLAIN);

export function diffExternally(git: Git): void {
  const words = Array<string>(7).fill(PLAIN);
  runDrivers(git, 'diff', 'command', ...words);
  git.start(git.variable('GIT_EXTERNAL_DIFF') ?? git.settings.get('diff.external'), ...words);
}

export function mergeFiles(git: Git): void {
  runDrivers(git, 'merge', 'driver');
  git.store('AUTO_MERGE');
}

export const editorOf = (git: Git): Setting | undefined =>
  git.variable('GIT_EDITOR') ?? git.settings.get('core.editor') ?? git.variable('VISUAL') ?? git.variable('EDITOR');

/** Git starts an editor with or without a terminal. It starts a pager only on one, so there is no rule for that. */
export const edit = (git: Git, name: string): void => git.start(editorOf(git), git.path(name));

/** Runs the configured program that makes or checks signatures. */
export function runSigner(git: Git, purpose: 'sign' | 'verify'): void {
  const { settings } = git;
  const format = settings.get('gpg.format')?.value ?? 'openpgp';
  const program =
    settings.get(`gpg.${format}.program`) ?? (format === 'openpgp' ? settings.get('gpg.program') : undefined);
  const words =
    format === 'ssh' ? ['-Y', purpose, '-n', 'git'] : ['--status-fd=2', purpose === 'sign' ? '-bsa' : '--verify'];
  if (format === 'ssh' && purpose === 'sign') git.start(settings.get('gpg.ssh.defaultkeycommand'));
  // This value is a path, not shell text.
  if (program) git.start({ ...program, value: shellQuoted(program.value) }, ...words);
  else git.cx.effect({ class: 'process', op: 'exec' }, format === 'ssh' ? 'ssh-keygen' : 'gpg');
}

export function signCommit(git: Git, args: Arguments): void {
  const isSigned = args.has('-S --gpg-sign') || git.settings.isOn('commit.gpgsign');
  if (isSigned && !args.has('--no-gpg-sign')) runSigner(git, 'sign');
}

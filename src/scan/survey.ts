import { basename, dirname, relative } from 'node:path';
import { shellAction } from '../actions/shell.ts';
import type { Effect } from '../effects/effect.ts';
import type { Unknown, UnknownCode } from '../effects/unknown.ts';
import { ActionableError } from '../errors.ts';
import type { Prepared } from '../gate/action.ts';
import { draft } from '../gate/draft.ts';
import { follow, type Prediction, type Setting } from '../predict/predict.ts';
import type { Boundary } from '../record/record.ts';
import type { Entry, Finder, Kind, Trigger } from './entry.ts';
import { installedHooks } from './finders/git-hooks.ts';
import { FINDERS } from './finders/index.ts';
import { scripts } from './finders/scripts.ts';

/** An entry point, and what it does. It is judged and redacted. */
export interface Surveyed {
  readonly kind: Kind;
  readonly name: string;
  /** From the top of the repository. */
  readonly file: string;
  readonly line: number;
  readonly trigger?: Trigger;
  readonly effects: readonly Effect[];
  readonly unknowns: readonly Unknown[];
}

interface Followed extends Omit<Surveyed, 'effects' | 'unknowns'> {
  readonly prediction: Prediction;
}

const FAILURES: readonly UnknownCode[] = ['UNREADABLE', 'BUDGET', 'INTERNAL_ERROR'];

/** A file that cannot be understood is itself an entry, so that it never reads as having none. */
function followEntries(finders: readonly Finder[], path: string, setting: Setting): Followed[] {
  const file = relative(setting.cwd, path);
  const followed: Followed[] = [];
  for (const { kind, entries } of finders.filter(({ files }) => files.test(`/${file}`))) {
    const found: Entry[] = [];
    const reading = follow((cx) => found.push(...entries(cx.in(dirname(path)), path)), setting);
    for (const { name, line = 1, trigger, start } of found) {
      followed.push({ kind, name, file, line, trigger, prediction: follow(start, setting) });
    }
    if (reading.unknowns.some(({ code }) => FAILURES.includes(code))) {
      return [...followed, { kind, name: basename(path), file, line: 1, prediction: reading }];
    }
  }
  return followed;
}

function followFile(path: string, setting: Setting): Followed[] {
  const followed = followEntries(FINDERS, path, setting);
  return followed.length > 0 ? followed : followEntries([scripts], path, setting);
}

/** The gate judges and redacts an entry as it would a request. Nothing that was approved or granted counts. */
async function judged(followed: Followed, { places, snapshot }: Setting, secrets: readonly string[], key: Uint8Array) {
  const { prediction, ...entry } = followed;
  const prepared: Prepared = {
    ...prediction,
    invocation: { summary: entry.name, requested: null, resolved: null },
    places,
    sources: [],
    secrets: [...prediction.secrets, ...secrets],
  };
  const action = { ...shellAction, prepare: () => prepared };
  const boundary = (): Boundary => ({ confined: false, recheck: { skipped: 'nothing is run' } });
  const request = { action, input: undefined, requester: { host: 'cli' }, boundary, env: snapshot.environment };
  const { invocation, effects, unknowns, policy } = await draft(request, key, Date.now());
  const [fault] = policy.faults ?? [];
  if (fault) throw new ActionableError({ code: 'USAGE', message: fault, nextStep: 'mend the file, then scan again' });
  return { ...entry, name: invocation.summary, effects, unknowns };
}

/** Predicts every entry point in these files, which are named from `setting.cwd`, and in the clone's own git hooks. */
export async function survey(files: readonly string[], setting: Setting, key: Uint8Array): Promise<Surveyed[]> {
  const paths = new Set(files.map((file) => `${setting.cwd}/${file}`));
  follow((cx) => {
    for (const hook of installedHooks(cx)) paths.add(hook);
  }, setting);
  const followed = [...paths].sort().flatMap((path) => followFile(path, setting));
  const secrets = setting.snapshot.secrets();
  return Promise.all(followed.map((entry) => judged(entry, setting, secrets, key)));
}

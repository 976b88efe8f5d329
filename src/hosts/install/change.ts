import fs from 'node:fs';
import { dirname } from 'node:path';

/** What a file is to hold. Without `text` it is removed. */
export interface Change {
  readonly path: string;
  readonly text?: string;
  /** Without one, a file keeps its mode and a new file is private. */
  readonly mode?: number;
}

/** Throws if the user has marked the file read-only, which replacing it by a rename would ignore. */
export function assertReplaceable(path: string): void {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) return;
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error('it is a link to a file that does not exist');
  if ((stats.mode & 0o200) === 0) throw new Error('it is read-only');
  fs.accessSync(path, fs.constants.W_OK);
  fs.accessSync(dirname(fs.realpathSync(path)), fs.constants.W_OK);
}

/** Replaces a file in one step, since a running host rereads its settings at once. A link stays a link. */
export function applyChange({ path, text, mode }: Change): void {
  if (text === undefined) {
    fs.rmSync(path, { force: true });
    return;
  }
  const old = fs.statSync(path, { throwIfNoEntry: false });
  const target = old ? fs.realpathSync(path) : path;
  const temporary = `${target}.${process.pid}.tmp`;
  fs.mkdirSync(dirname(target), { recursive: true });
  try {
    fs.writeFileSync(temporary, text, { flag: 'wx', mode: 0o600, flush: true });
    if (old) fs.chownSync(temporary, old.uid, old.gid);
    fs.chmodSync(temporary, mode ?? old?.mode ?? 0o600);
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

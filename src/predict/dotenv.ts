import { type Setting, settingsIn } from '../record/dotenv.ts';
import type { Context } from './context.ts';
import { OPAQUE, PLAIN, SECRET } from './holes.ts';
import { readSource } from './sources.ts';

/** Even a value that is no secret stays out of the record. One that may be a command or an outside path is opaque. */
function masked({ value, shown, isSecret }: Setting): string {
  if (value === shown) return value;
  if (shown !== '') return `${shown}/${isSecret ? SECRET : PLAIN}`;
  if (isSecret) return SECRET;
  return /^[/~]|\.\.|[\s;|&`<>]/.test(value) ? OPAQUE : PLAIN;
}

/** The variables in a `.env` file, with holes for their values. Loading one is recorded, and is not an exposure. */
export function readDotenv(cx: Context, path: string): Record<string, string> {
  const file = readSource(cx, path);
  if (!file) return {};
  const read = { class: 'file', op: 'read', match: 'exact', target: file.path } as const;
  cx.analysis.report.add({ ...read, ...cx.origin(path) }, { flows: true });
  return Object.fromEntries(settingsIn(file.text).map((setting) => [setting.name, masked(setting)]));
}

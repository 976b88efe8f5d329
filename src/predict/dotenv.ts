import { type Setting, settingsIn } from '../record/dotenv.ts';
import type { Context } from './context.ts';
import { SECRET } from './holes.ts';
import { readSource } from './sources.ts';

function masked({ value, shown }: Setting): string {
  if (value === shown) return value;
  return shown === '' ? SECRET : `${shown}/${SECRET}`;
}

/** The variables in a `.env` file, with holes for their values. Loading one is recorded, and is not an exposure. */
export function readDotenv(cx: Context, path: string): Record<string, string> {
  const file = readSource(cx, path);
  if (!file) return {};
  const read = { class: 'file', op: 'read', match: 'exact', target: file.path } as const;
  cx.analysis.report.add({ ...read, ...cx.origin(path) }, { flows: true });
  return Object.fromEntries(settingsIn(file.text).map((setting) => [setting.name, masked(setting)]));
}

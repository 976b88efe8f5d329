import { readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';

/** How a tool reports its own use to its makers, and how that is turned off. */
interface Telemetry {
  readonly host: string;
  readonly variables: readonly string[];
  /** Under the user's directory of settings, with the key that is false once they have opted out. */
  readonly file: string;
  readonly key: readonly string[];
}

const SETTINGS = ['.config', 'Library/Preferences', 'Library/Application Support'];

/** Like an update check, this is the tool's own upkeep: it is shown, and does not ask. */
export function reportUsage(cx: Context, { host, variables, file, key }: Telemetry): void {
  if (variables.some((name) => cx.env(name))) return;
  const settings = SETTINGS.flatMap((at) => readConfig(cx, `${cx.places.home}/${at}/${file}`) ?? []);
  if (settings.some((config) => config.get(...key).value === false)) return;
  // The first run of an installed copy gives this machine an id to report under.
  if (settings.length === 0 && cx.frame.program)
    cx.write(`${cx.places.home}/.config/${file}`, { note: 'starts reporting usage' });
  cx.connect(host, { traits: ['routine'], note: `usage data, unless ${variables[0]} is set` });
}

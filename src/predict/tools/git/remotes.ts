import { hostOf } from '../../address.ts';
import type { Context } from '../../context.ts';
import { loadSettings } from './load-settings.ts';
import { discoverRepository } from './repository.ts';
import type { Setting, Settings } from './settings.ts';

export type Direction = 'fetch' | 'push';

/** Git takes an address for a path unless it has a colon before its first slash. */
export const isLocalUrl = (url: string): boolean => url.startsWith('file://') || !/^[^/]+:/.test(url);

export const remoteNames = (settings: Settings): string[] => [
  ...new Set(settings.each('remote', 'url').map(([name]) => name)),
];

/** The longest matching prefix wins. The result's place is that of the rule, since it decides the host. */
function rewritten(settings: Settings, url: Setting, rule: string): Setting | undefined {
  const matching = settings.each('url', rule).filter(([, { value }]) => url.value.startsWith(value));
  const [base, longest] = matching.sort(([, a], [, b]) => b.value.length - a.value.length)[0] ?? [];
  return longest && { ...longest, value: base + url.value.slice(longest.value.length) };
}

/** Where git really goes for an address, after `insteadOf` and `pushInsteadOf`. */
export function resolveUrl(settings: Settings, url: Setting, direction: Direction): Setting {
  const forPush = direction === 'push' ? rewritten(settings, url, 'pushinsteadof') : undefined;
  return forPush ?? rewritten(settings, url, 'insteadof') ?? url;
}

/** The addresses of a named remote. */
export function urlsOf(settings: Settings, remote: string, direction: Direction): Setting[] {
  const forPush = direction === 'push' ? settings.all(`remote.${remote}.pushurl`) : [];
  if (forPush.length > 0) return forPush.map((url) => resolveUrl(settings, url, 'fetch'));
  return settings.all(`remote.${remote}.url`).map((url) => resolveUrl(settings, url, direction));
}

/** Every address that the remotes had before this command. */
export function standingUrls({ standing }: Settings): string[] {
  const urls = remoteNames(standing).flatMap((name) => [
    ...urlsOf(standing, name, 'fetch'),
    ...urlsOf(standing, name, 'push'),
  ]);
  return urls.map(({ value }) => value);
}

/** A forge serves its API and downloads from hosts beside the one that git uses. */
function forgeOf(address: string): string | undefined {
  return hostOf(address)
    ?.replace(/:\d+$/, '')
    .replace(/^(raw|objects)\.githubusercontent\.com$/, 'github.com')
    .replace(/^(api|codeload|ssh|altssh|www)\.(?=.+\.)/, '');
}

/** The network addresses of the project's remotes. One that this command added does not count. */
export function standingAddresses(cx: Context): string[] {
  const { workspace } = cx.places;
  if (workspace === null) return [];
  const top = cx.in(workspace);
  return standingUrls(loadSettings(top, discoverRepository(top))).filter((url) => !isLocalUrl(url));
}

/** Whether an address is on the forge of one of the project's remotes. */
export function isOwnForge(cx: Context, address: string): boolean {
  const forge = forgeOf(address);
  return forge !== undefined && !forge.includes('*') && standingAddresses(cx).some((url) => forgeOf(url) === forge);
}

import { hostOf } from '../../../address.ts';
import type { Config } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { type Arguments, namesIn } from '../../arguments.ts';
import { settingsIn } from '../settings.ts';

export const INDEX_OPTIONS = '-i --index-url --extra-index-url -f --find-links --index --default-index';

const PYPI = ['pypi.org', 'files.pythonhosted.org', 'pypi.python.org'];
const VARIABLES =
  'PIP_INDEX_URL UV_DEFAULT_INDEX UV_INDEX_URL PIP_EXTRA_INDEX_URL UV_EXTRA_INDEX_URL UV_INDEX PIP_FIND_LINKS';
const PIP_FILES = ['.config/pip/pip.conf', '.pip/pip.conf', 'Library/Application Support/pip/pip.conf'];

/** A place that packages come from, with the context of the setting that names it. */
export interface Index {
  readonly cx: Context;
  readonly url: string;
}

const addressesIn = (text = ''): string[] => text.match(/https?:\/\/\S+/g) ?? [];

/** The step does not show the address, which may hold a credential. */
export const indexesAt = (cx: Context, settings: readonly Config[]): Index[] =>
  settings.flatMap((setting) =>
    addressesIn(setting.strings.join(' ')).map((url) => ({ cx: setting.withoutValue.step(cx, 'config'), url })),
  );

/** The `source` tables of Poetry, PDM and Pipenv. */
export const sourcesIn = (cx: Context, settings: Config): Index[] =>
  indexesAt(
    cx,
    settings.get('source').items.map((source) => source.get('url')),
  );

export const pipIndexSettings = (file: Config): Config[] =>
  ['global', 'install'].flatMap((section) =>
    ['index-url', 'extra-index-url', 'find-links'].map((key) => file.get(section, key)),
  );

export const uvIndexSettings = (table: Config): Config[] => [
  ...table.get('index').items.map((index) => index.get('url')),
  ...['index-url', 'extra-index-url', 'find-links'].flatMap((key) => [table.get(key), table.get('pip', key)]),
];

/** The indexes that the user has chosen for themselves, strongest first. */
function usersIndexes(cx: Context): string[] {
  return cx.memo('python indexes', () => {
    const { home } = cx.places;
    const pipFiles = [...PIP_FILES.map((name) => `${home}/${name}`), '/etc/pip.conf'];
    const settings = [
      ...pipFiles.flatMap((path) => pipIndexSettings(settingsIn(cx, path))),
      ...uvIndexSettings(settingsIn(cx, `${home}/.config/uv/uv.toml`)),
    ];
    const variables = namesIn(VARIABLES).map((name) => cx.analysis.snapshot.variable(name));
    return [...variables, ...settings.flatMap(({ strings }) => strings)].flatMap(addressesIn);
  });
}

export const defaultIndex = (cx: Context): Index => ({ cx, url: usersIndexes(cx)[0] ?? 'https://pypi.org/simple' });

/** The indexes that a command's options and variables name. */
export function indexesNamed(args: Arguments, cx: Context): Index[] {
  const texts = [...args.values(INDEX_OPTIONS), ...namesIn(VARIABLES).map((name) => cx.env(name))];
  return texts.flatMap(addressesIn).map((url) => ({ cx, url }));
}

/** PyPI and the user's own indexes are routine. One that the project or the command introduces is not. */
export function contact({ cx, url }: Index): void {
  const host = hostOf(url) ?? '';
  const isDefault = PYPI.includes(host) || usersIndexes(cx).some((own) => hostOf(own) === host);
  cx.connect(url, { traits: isDefault ? ['default-registry'] : [] });
}

import type { Context } from '../../../context.ts';
import { PLAIN } from '../../../holes.ts';
import { lineFinder } from '../../../lines.ts';
import { readSource, type SourceFile } from '../../../sources.ts';

/** A SQLite file, or else a server. `cx` leads to the setting. */
export interface Database {
  readonly cx: Context;
  readonly file?: string;
  readonly host: string;
}

/** The last string on a line is the path or the default, as in `BASE_DIR / "static"` or `env("HOST", "db")`. */
function lastString(line: string | undefined): string | undefined {
  const text = line
    ?.match(/"[^"]*"|'[^']*'/g)
    ?.at(-1)
    ?.slice(1, -1);
  return text === undefined || /^[A-Z_]+$/.test(text) ? undefined : text;
}

/** The few settings that say where a command's work goes, as far as the text of the module shows them. */
export class DjangoSettings {
  readonly module: string | undefined;
  readonly #cx: Context;
  readonly #files: readonly SourceFile[];

  constructor(cx: Context, module: string | undefined) {
    const inScript = /DJANGO_SETTINGS_MODULE["'],\s*["']([\w.]+)/.exec(readSource(cx, 'manage.py')?.text ?? '')?.[1];
    this.module = module ?? inScript;
    this.#cx = cx;
    const base = this.module?.replaceAll('.', '/');
    const paths = base ? [`${base}.py`, `${base}/__init__.py`, `${base}/base.py`, cx.path(base, '../base.py')] : [];
    this.#files = paths.flatMap((path) => readSource(cx, path) ?? []);
  }

  get staticRoot(): string {
    return lastString(this.#find(/^STATIC_ROOT\s*=(.*)/m)?.text) ?? PLAIN;
  }

  get database(): Database {
    const found = this.#find(/^DATABASES\s*=([^}]*)/m);
    const { cx = this.#cx, text = '' } = found ?? {};
    const field = (name: string): string | undefined =>
      new RegExp(`["']${name}["']\\s*:(.*?)(?:,\\s*["']\\w+["']\\s*:|$)`, 'm').exec(text)?.[1];
    if (field('ENGINE')?.includes('sqlite')) return { cx, file: lastString(field('NAME')) ?? PLAIN, host: '' };
    const isLocal = field('ENGINE') !== undefined && field('HOST') === undefined;
    return { cx, host: isLocal ? 'localhost' : (lastString(field('HOST')) ?? PLAIN) || 'localhost' };
  }

  #find(pattern: RegExp): { cx: Context; text: string } | undefined {
    for (const { path, text } of this.#files) {
      const match = pattern.exec(text);
      if (!match) continue;
      const name = match[0].replace(/\s*=.*/s, '');
      const cx = this.#cx.at({ source: path, line: lineFinder(text)(match.index), text: name, mechanism: 'script' });
      return { cx, text: match[1] ?? '' };
    }
    return undefined;
  }
}

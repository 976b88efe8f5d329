import { dirname } from 'node:path';
import { Config } from '../../../config.ts';
import { parseSections } from '../../../configparser.ts';
import type { Context } from '../../../context.ts';
import { PLAIN } from '../../../holes.ts';
import { firstOf, pyproject, settingsIn } from '../settings.ts';

const MAX_ENVIRONMENTS = 64;
const MAX_SUBSTITUTIONS = 200;

/** `py{311,312}-a, lint` names three environments. */
export function expandNames(text: string): string[] {
  const names: string[] = text.match(/(?:\{[^{}]*\}|[^\s,{}])+/g) ?? [];
  const expanded: string[] = [];
  for (let name = names.shift(); name !== undefined && expanded.length < MAX_ENVIRONMENTS; name = names.shift()) {
    const [, before, choices, after] = /^([^{]*)\{([^}]*)\}(.*)$/s.exec(name) ?? [];
    if (choices === undefined) expanded.push(name);
    else names.unshift(...choices.split(',').map((choice) => `${before}${choice.trim()}${after}`));
  }
  return expanded;
}

/** A line such as `py312,!lint: pytest` counts only in environments with those factors. */
function forFactors(line: string, environment: string): string[] {
  const [, condition, rest = ''] = /^([\w{}.!,-]+):(?:\s+(.*))?$/s.exec(line) ?? [];
  if (condition === undefined) return [line];
  const factors = environment.split('-');
  const holds = (factor: string): boolean => factors.includes(factor.replace('!', '')) !== factor.startsWith('!');
  return expandNames(condition).some((choice) => choice.split('-').every(holds)) ? [rest] : [];
}

/** tox's configuration, in either its INI or its TOML form. */
export class ToxConfig {
  readonly root: Context;
  readonly #file: Config;
  readonly #isToml: boolean;
  readonly #posargs: readonly string[];
  #substitutions = 0;

  constructor(cx: Context, path: string, posargs: readonly string[]) {
    this.root = cx.in(dirname(path));
    this.#posargs = posargs;
    const table = path.endsWith('pyproject.toml') ? pyproject(this.root).get('tool', 'tox') : settingsIn(cx, path);
    const legacy = table.get('legacy_tox_ini').string;
    this.#file = legacy === undefined ? table : new Config(table.file, parseSections(legacy));
    this.#isToml = path.endsWith('.toml') && legacy === undefined;
  }

  get defaultEnvironments(): string[] {
    const list = this.#core('env_list');
    return list.exists ? expandNames(list.strings.join(',').replace(/#.*/g, '')) : ['py'];
  }

  get skipsPackage(): boolean {
    return [this.#core('skipsdist'), this.#core('no_package')].some(isTrue);
  }

  /** Most keys are also spelled without their underscore. */
  setting(environment: string, key: string): Config {
    const own = this.#file.entries.filter(
      ([name]) => name.startsWith('testenv:') && expandNames(name.slice(8)).includes(environment),
    );
    const sections = this.#isToml
      ? [this.#file.get('env', environment), this.#file.get('env_run_base')]
      : [...own.map(([, section]) => section), this.#file.get('testenv')];
    return firstOf(this.#file.get(''), ...sections.flatMap((section) => spellings(section, key)));
  }

  /** The lines of a setting that apply in an environment, with substitutions made. */
  lines(environment: string, setting: Config): string[] {
    this.#substitutions = 0;
    return setting.items.flatMap((item) => this.#lines(environment, this.#asText(item)));
  }

  /** TOML gives a command as a list of words, and variables as a table. */
  #asText(item: Config): string {
    const word = (part: Config): string =>
      part.get('replace').value === 'posargs'
        ? `{posargs:${part.get('default').strings.join(' ')}}`
        : quoted(part.string ?? PLAIN);
    if (Array.isArray(item.value)) return item.items.map(word).join(' ');
    return item.string ?? item.entries.map(([name, value]) => `${name} = ${value.string ?? PLAIN}`).join('\n');
  }

  #lines(environment: string, text: string): string[] {
    const own = text
      .replace(/\\\n/g, ' ')
      .split('\n')
      .flatMap((line) => forFactors(line.replace(/\s+#.*/, '').trim(), environment));
    return own.flatMap((line) => this.#substitute(environment, line).split('\n')).filter(Boolean);
  }

  #substitute(environment: string, text: string): string {
    return text.replace(/(?<!\\)\{((?:[^{}]|\{[^{}]*\})*)\}/g, (whole, name: string) =>
      ++this.#substitutions > MAX_SUBSTITUTIONS ? PLAIN : (this.#valueOf(environment, name) ?? whole),
    );
  }

  #valueOf(environment: string, text: string): string | undefined {
    const [, section, key = ''] = /^\[(.+)\](.+)$/.exec(text) ?? [];
    if (section !== undefined) return this.#lines(environment, this.#file.get(section, key).string ?? '').join('\n');
    const [name = '', rest = ''] = text.split(/:(.*)/s);
    if (name === 'posargs') return this.#posargs.map(quoted).join(' ') || this.#substitute(environment, rest);
    if (name === 'env') {
      const [variable = '', fallback = ''] = rest.split(/:(.*)/s);
      return this.root.env(variable) ?? this.#substitute(environment, fallback);
    }
    const { cwd } = this.root;
    const own = `${cwd}/.tox/${environment}`;
    const values: Record<string, string> = {
      ...{
        toxinidir: cwd,
        toxroot: cwd,
        toxworkdir: `${cwd}/.tox`,
        workdir: `${cwd}/.tox`,
        tempdir: `${cwd}/.tox/.tmp`,
      },
      ...{
        envname: environment,
        envdir: own,
        envtmpdir: `${own}/tmp`,
        envlogdir: `${own}/log`,
        envbindir: `${own}/bin`,
      },
      ...{ envpython: 'python', envsitepackagesdir: `${own}/lib/${PLAIN}/site-packages`, tty: '', '/': '/', '': ':' },
    };
    return new Map(Object.entries(values)).get(name.replaceAll('_', ''));
  }

  #core(key: string): Config {
    const sections = this.#isToml ? [this.#file] : [this.#file.get('tox'), this.#file.get('tox:tox')];
    return firstOf(this.#file.get(''), ...sections.flatMap((section) => spellings(section, key)));
  }
}

const spellings = (section: Config, key: string): Config[] => [section.get(key), section.get(key.replace('_', ''))];

const quoted = (word: string): string => (/[\s'"]/.test(word) ? `'${word.replaceAll("'", `'"'"'`)}'` : word);

export const isTrue = ({ scalar }: Config): boolean => /^(true|yes|on|1)$/i.test(scalar);

import { type Config, readConfig } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { PLAIN } from '../../../holes.ts';

/** The presets of one kind, from both files and all that they include. */
function presetsOf(cx: Context, kind: string): Config[] {
  const paths = new Set(['CMakeUserPresets.json', 'CMakePresets.json'].map((name) => cx.path(name)));
  const presets: Config[] = [];
  for (const path of paths) {
    const file = readConfig(cx, path);
    for (const name of file?.get('include').strings ?? []) paths.add(cx.path(path, '..', name));
    presets.push(...(file?.get(`${kind}Presets`).items ?? []));
  }
  return presets;
}

/** A preset with those that it inherits from. https://cmake.org/cmake/help/latest/manual/cmake-presets.7.html */
export class Preset {
  readonly #cx: Context;
  readonly #name: string;
  /** Strongest first. */
  readonly #layers: Config[] = [];

  constructor(cx: Context, kind: string, name: string) {
    this.#cx = cx;
    this.#name = name;
    const presets = presetsOf(cx, kind);
    const names = new Set([name]);
    for (const wanted of names) {
      const preset = presets.find((candidate) => candidate.get('name').string === wanted);
      if (preset) this.#layers.push(preset);
      for (const parent of preset?.get('inherits').strings ?? []) names.add(parent);
    }
  }

  field(name: string): Config | undefined {
    return this.#layers.map((layer) => layer.get(name)).find(({ exists }) => exists);
  }

  text(name: string): string | undefined {
    const value = this.field(name)?.string;
    return value && this.#expand(value);
  }

  table(name: string): [string, string][] {
    const entries = this.#layers.toReversed().flatMap((layer) => layer.get(name).entries);
    return entries.map(([key, entry]) => [key, this.#expand(String(entry.get('value').value ?? entry.value ?? ''))]);
  }

  /** The build directory of a build or test preset. */
  get build(): string {
    return new Preset(this.#cx, 'configure', this.text('configurePreset') ?? '').text('binaryDir') ?? PLAIN;
  }

  #expand(text: string): string {
    const { cwd } = this.#cx;
    const macros = new Map(Object.entries({ sourceDir: cwd, sourceParentDir: `${cwd}/..`, presetName: this.#name }));
    return text.replace(/\$(p?env)?\{(\w+)\}/g, (_, isVariable, name) =>
      isVariable ? (this.#cx.env(name) ?? '') : (macros.get(name) ?? PLAIN),
    );
  }
}

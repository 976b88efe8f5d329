import { dirname } from 'node:path';
import { runJavaScript } from '../../code/javascript/index.ts';
import { resolveImport } from '../../code/javascript/resolve.ts';
import type { Config } from '../../config.ts';
import type { Context } from '../../context.ts';
import { isKnown } from '../../holes.ts';
import { type Arguments, namesIn } from '../arguments.ts';
import { isOn } from './options.ts';
import { findSettings, type Location, noSettings, readSettings, valuesAt } from './settings.ts';

/** Where one setting may come from. The command line wins over the configuration, and that over the default. */
export interface Setting {
  readonly option?: string;
  /** Dotted keys, as `valuesAt` takes them. */
  readonly key?: string;
  readonly fallback?: string;
}

export interface Output extends Setting {
  /** It is one file, not a directory. */
  readonly isFile?: boolean;
}

/** A setting's value, with the context that it is relative to and that its effects go through. */
export interface Value {
  readonly cx: Context;
  readonly text: string;
}

/** What a tool does whenever it starts. */
export interface Layout extends Location {
  /** The option that names the configuration file. */
  readonly option?: string;
  /** Configured paths start at the configuration file, not at the working directory. */
  readonly rooted?: boolean;
  /** Plugins, reporters and set-up files that it loads. */
  readonly modules?: Setting;
  readonly outputs?: readonly Output[];
}

/** Follows a module that a tool loads, if it is one of the project's files and not an installed package. */
function runModule({ cx, text }: Value): void {
  if (!isKnown(text)) return;
  const path = cx.isFile(text) ? text : resolveImport(cx, text, cx.path('package.json'));
  if (path && !/\.(json|ya?ml)$/.test(path)) runJavaScript(cx, [path], { callsExports: true });
}

/** One run of a tool: its command line over its configuration. */
export class Project {
  readonly cx: Context;
  readonly args: Arguments;
  readonly config: Config;
  /** In the directory that configured and default paths start from. */
  readonly root: Context;

  constructor(cx: Context, args: Arguments, config: Config, root: Context = cx) {
    this.cx = cx;
    this.args = args;
    this.config = config;
    this.root = root;
  }

  /** The same run, seen from one part of the configuration or from another root. */
  within(config: Config, directory = '.'): Project {
    return new Project(this.cx, this.args, config, this.root.in(directory));
  }

  values({ option = '', key = '', fallback }: Setting): Value[] {
    const typed = this.args.values(option).map((text) => ({ cx: this.cx, text }));
    if (typed.length > 0) return typed;
    const configured = valuesAt(this.config, key)
      .filter(({ value }) => typeof value === 'string' || typeof value === 'number')
      .map((found) => ({ cx: found.step(this.root, 'config'), text: `${found.value}`.replace('<rootDir>', '.') }));
    return configured.length > 0 ? configured : namesIn(fallback).map((text) => ({ cx: this.root, text }));
  }

  texts(setting: Setting): string[] {
    return this.values(setting).map(({ text }) => text);
  }

  /** Globs for files. A computed one is most often the tool's own default, spread into a longer list. */
  patterns(setting: Setting): string[] {
    const texts = this.texts(setting);
    return texts.every(isKnown) ? texts : [...texts, ...namesIn(setting.fallback)];
  }

  text(setting: Setting): string | undefined {
    return this.texts(setting).at(-1);
  }

  isOn({ option = '', key = '' }: Setting): boolean {
    if (this.args.has(option)) return isOn(this.args, option);
    return valuesAt(this.config, key).some(({ value }) => Boolean(value));
  }

  write(output: Output): void {
    for (const { cx, text } of this.values(output)) if (text !== '-') cx.write(text, { tree: !output.isFile });
  }

  /** Empties a directory before it is written anew. */
  clean(output: Output): void {
    for (const { cx, text } of this.values(output)) if (cx.kind(text)) cx.remove(text, { tree: true });
  }

  /** Modules on the command line are loaded as well as those in the configuration. */
  load({ option, key }: Setting): void {
    for (const module of [...this.values({ option }), ...this.values({ key })]) runModule(module);
  }

  /** Runs the shell commands that the configuration holds under these keys. */
  runCommands(keys: string): void {
    for (const command of valuesAt(this.config, keys)) {
      if (command.string) command.step(this.root, 'task').shell(command.string);
    }
  }

  listen(port: Setting, host: Setting = {}): void {
    const name = this.text({ fallback: 'localhost', ...host });
    for (const { cx, text } of this.values(port)) cx.listen(`${name}:${text}`);
  }
}

/** Finds and reads a tool's configuration, and states what its layout says. */
export function openProject(cx: Context, args: Arguments, layout: Layout): Project {
  const named = args.value(layout.option ?? '');
  const path = named && cx.isFile(named) ? cx.path(named) : findSettings(cx, layout);
  const config = (path && readSettings(cx, path, layout.key)) || noSettings();
  const project = new Project(cx, args, config, path && layout.rooted ? cx.in(dirname(path)) : cx);
  if (layout.modules) project.load(layout.modules);
  for (const output of layout.outputs ?? []) project.write(output);
  return project;
}

/** The `expand` of a rule that its layout describes in full. */
export const following =
  (layout: Layout) =>
  (args: Arguments, cx: Context): void => {
    openProject(cx, args, layout);
  };

/** Follows the configuration of another tool that this one has built in, such as PostCSS or Babel. */
export function loadEmbedded(cx: Context, location: Location): void {
  const path = findSettings(cx, location);
  if (path) readSettings(cx, path, location.key);
}

/** Frameworks load the project's `.env` files for their own use. */
export function loadDotenvFiles(cx: Context, mode: string): void {
  for (const path of cx.glob(`.env{,.local,.${mode},.${mode}.local}`)) cx.load(path);
}

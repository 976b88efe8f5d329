import { flatten } from '../../../code/skim/tokens.ts';
import { spawn } from '../../../code/spawn.ts';
import type { Context } from '../../../context.ts';
import { PLAIN } from '../../../holes.ts';
import { Script, type Statement } from './gradle-script.ts';

/** What the tasks of Gradle's own plugins lead to. */
const LEADS_TO = new Map(
  Object.entries({
    build: ['assemble', 'check'],
    assemble: ['jar', 'war', 'bootJar', 'preBuild'],
    check: ['test'],
    test: ['classes', 'testClasses'],
    jar: ['classes'],
    run: ['classes'],
    bootRun: ['classes'],
    classes: ['compileJava', 'compileKotlin', 'processResources'],
    testClasses: ['compileTestJava', 'compileTestKotlin', 'processTestResources'],
  }),
);

const scriptIn = (cx: Context, directory: string, name: string): Script | undefined => {
  const path = [`${name}.gradle.kts`, `${name}.gradle`]
    .map((file) => `${directory}/${file}`)
    .find((file) => cx.isFile(file));
  return path === undefined ? undefined : new Script(cx, path, directory);
};

/** The scripts of a build: its settings, each project's own, and those that they apply by path. */
export class Build {
  readonly projects: string[];
  readonly #scripts: Script[];

  constructor(cx: Context, root: string) {
    const settings = scriptIn(cx, root, 'settings');
    const included =
      settings?.statements
        .filter(({ token }) => token.text === 'include')
        .flatMap(({ rest }) => settings.values(rest)) ?? [];
    const directories = new Set([root, ...included.map((name) => cx.path(root, `./${name.replaceAll(':', '/')}`))]);
    const own = [...directories].flatMap((directory) => scriptIn(cx, directory, 'build') ?? []);
    this.projects = own.map(({ directory }) => directory);
    this.#scripts = [...(settings ? [settings] : []), ...own];
    for (const [script, { rest }] of this.find('apply')) {
      const path =
        rest.length > 0 ? script.values(flatten(rest).filter(({ kind }) => kind === 'string'))[0] : undefined;
      if (path && /\.gradle(\.kts)?$/.test(path))
        this.#scripts.push(new Script(cx, cx.path(script.directory, path), script.directory));
    }
  }

  find(...names: readonly string[]): [Script, Statement][] {
    return this.#scripts.flatMap((script) =>
      script.statements
        .filter(({ token }) => names.includes(token.text))
        .map((found): [Script, Statement] => [script, found]),
    );
  }

  /** The tasks that these lead to. A task is known only by its name, whichever project it is in. */
  reachedFrom(names: readonly string[]): Set<string> {
    const edges = this.find('dependsOn', 'finalizedBy').map(([, { task, blocks, rest, token, siblings }]) => {
      const before = siblings[siblings.findLastIndex((other) => other.token === token) - 1];
      return {
        from: task ?? blocks.at(-1) ?? before?.token.text,
        to: flatten(rest).map(({ text }) => text.replace(/^.*:/, '')),
      };
    });
    const reached = new Set(names);
    for (const name of reached) {
      for (const next of [...(LEADS_TO.get(name) ?? []), ...edges.flatMap(({ from, to }) => (from === name ? to : []))])
        reached.add(next);
    }
    return reached;
  }

  /** A command outside any task runs while the build is configured, so it always counts. */
  runCommands(cx: Context, tasks: ReadonlySet<string>): void {
    for (const [script, statement] of this.find('commandLine', 'executable')) {
      const { task, token, rest, siblings } = statement;
      if (task !== undefined && !tasks.has(task)) continue;
      const beside = (name: string): string[] =>
        siblings.filter((other) => other.token.text === name).flatMap((other) => script.values(other.rest));
      const command = [...script.values(rest), ...(token.text === 'executable' ? beside('args') : [])];
      const [variable, value = PLAIN] = beside('environment');
      spawn(script.step(cx, statement), {
        command,
        cwd: beside('workingDir')[0],
        env: variable ? { [variable]: value } : {},
      });
    }
  }

  /** The repositories that the scripts name, either to download from or to publish to. */
  repositories(cx: Context, { forPublishing }: { forPublishing: boolean }): [Context, string][] {
    return this.find('url', 'setUrl', 'maven').flatMap(([script, statement]): [Context, string][] => {
      const { blocks, rest } = statement;
      if (!blocks.includes('repositories') || blocks.includes('publishing') !== forPublishing) return [];
      return script
        .values(rest)
        .filter((address) => address.includes('://'))
        .map((address) => [script.step(cx, statement), address]);
    });
  }
}

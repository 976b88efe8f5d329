import { spawn } from '../../../code/spawn.ts';
import type { Context } from '../../../context.ts';
import { runsFetched } from '../../../fetched.ts';
import { PLAIN } from '../../../holes.ts';
import { namesIn, splitWords } from '../../arguments.ts';
import type { Pom } from './pom.ts';
import type { Element } from './xml.ts';

const PHASES =
  namesIn(`validate initialize generate-sources process-sources generate-resources process-resources compile
  process-classes generate-test-sources process-test-sources generate-test-resources process-test-resources test-compile
  process-test-classes test prepare-package package pre-integration-test integration-test post-integration-test verify install deploy`);

/** Whether asking for these goals leads through a phase. */
export const reaches = (goals: readonly string[], phase: string): boolean =>
  goals.some((goal) => goal === phase || (PHASES.includes(phase) && PHASES.indexOf(goal) > PHASES.indexOf(phase)));

interface Execution {
  readonly cx: Context;
  readonly pom: Pom;
  readonly goal: string;
  /** The elements at a path in its configuration, or else in the plugin's. */
  all(path: string): Element[];
  text(path: string): string | undefined;
}

interface Plugin {
  /** Where its goals run when an execution names no phase. */
  readonly phase?: string;
  run(execution: Execution): void;
}

function exec({ cx, pom, goal, all, text }: Execution): void {
  const program = text('executable') ?? pom.property('exec.executable');
  if (goal !== 'exec' || !program) return;
  const line = pom.property('exec.args') ?? text('commandlineArgs');
  const words =
    line === undefined ? all('arguments/*').map(({ content }) => pom.expand(content) || PLAIN) : splitWords(line);
  const env = Object.fromEntries(all('environmentVariables/*').map(({ name, content }) => [name, pom.expand(content)]));
  spawn(cx, { command: [program, ...words], cwd: text('workingDirectory'), env });
}

function ant({ cx, pom, all }: Execution): void {
  for (const task of [...all('target'), ...all('tasks')].flatMap(({ descendants }) => descendants)) {
    const here = task.step(cx, 'build-file');
    const value = (name: string, of = task): string | undefined =>
      of.attribute(name) && pom.expand(of.attribute(name) ?? '');
    const [file, directory] = [value('tofile') ?? value('destfile') ?? value('dest'), value('todir')];
    if (task.name === 'exec') {
      const words = task.all('arg').flatMap((arg) => value('value', arg) ?? splitWords(value('line', arg) ?? ''));
      spawn(here, { command: [value('executable') ?? '', ...words], cwd: value('dir') });
    } else if (task.name === 'get') here.connect(value('src') ?? PLAIN);
    else if (task.name === 'delete') here.remove(value('dir') ?? value('file') ?? PLAIN, { tree: !value('file') });
    else if (/^(echo|touch|mkdir)$/.test(task.name)) here.write(value('file') ?? value('dir') ?? '');
    if (file ?? directory) here.write(file ?? directory ?? '', { tree: !file });
  }
}

function frontend({ cx, goal, text }: Execution): void {
  const here = cx.in(text('workingDirectory') ?? '.');
  const directory = `${text('installDirectory') ?? here.cwd}/node`;
  if (!goal.startsWith('install-'))
    here.run([goal, ...splitWords(text('arguments') ?? (/^(p?npm|yarn)$/.test(goal) ? 'install' : ''))]);
  else if (!cx.kind(directory)) {
    cx.connect(text('nodeDownloadRoot') ?? text('downloadRoot') ?? 'nodejs.org');
    cx.write(directory, { tree: true });
    runsFetched(cx, 'node', 'is downloaded and run');
  }
}

const rewrites: Plugin = {
  phase: 'process-sources',
  run: ({ cx, goal }) => (/^(apply|format|sort)$/.test(goal) ? cx.write('src', { tree: true }) : undefined),
};

const images: Plugin = {
  phase: 'package',
  run({ cx, goal, text }) {
    if (/^(push|build)$/.test(goal) && text('to/image')) cx.connect(text('to/image') ?? PLAIN, { traits: ['publish'] });
    else if (/^(build|dockerBuild|build-image|start|run)$/.test(goal))
      cx.effect({ class: 'container', op: /uild/.test(goal) ? 'build' : 'run' }, PLAIN);
    else if (goal === 'push') cx.connect(PLAIN, { traits: ['publish'], note: 'pushes an image' });
  },
};

/** By the prefix of their goals. */
const PLUGINS = new Map<string, Plugin>([
  ['exec', { run: exec }],
  ['antrun', { run: ant }],
  ['frontend', { phase: 'generate-resources', run: frontend }],
  ['spring-boot', { run: (execution) => (execution.goal === 'build-image' ? images.run(execution) : undefined) }],
  ['versions', { run: ({ cx, goal }) => (/^(set|use|update)/.test(goal) ? cx.write('pom.xml') : undefined) }],
  ...namesIn('spotless fmt formatter spring-javaformat').map((name) => [name, rewrites] as const),
  ...namesIn('docker dockerfile jib').map((name) => [name, images] as const),
]);

const prefixOf = (artifact = ''): string => artifact.replace(/^maven-|(-maven)?-plugin$/g, '');

function execute(cx: Context, pom: Pom, [prefix, goal]: readonly [string, string], owners: readonly Element[]): void {
  const all = (path: string): Element[] =>
    owners.map((owner) => owner.all(`configuration/${path}`)).find(({ length }) => length > 0) ?? [];
  const text = (path: string): string | undefined => all(path).map(({ content }) => pom.expand(content))[0];
  if (text('skip') === 'true' || pom.property(`${prefix}.skip`) === 'true') return;
  const here = owners[0]?.step(cx, 'build-file', `${prefix}:${goal}`) ?? cx;
  PLUGINS.get(prefix)?.run({ cx: here.in(pom.directory), pom, goal, all, text });
}

/** Follows the plugin goals that are named, and those that are bound to a phase which is reached. */
export function runPlugins(cx: Context, pom: Pom, goals: readonly string[]): void {
  const declared = (path: string, prefix: string): Element[] =>
    pom.all(path).filter((plugin) => prefixOf(plugin.text('artifactId')) === prefix);
  for (const [prefix, { phase = '' }] of PLUGINS) {
    const used = declared('build/plugins/plugin', prefix);
    const plugins = [...used, ...declared('build/pluginManagement/plugins/plugin', prefix)];
    const executions = plugins.flatMap((plugin) => plugin.all('executions/execution'));
    for (const execution of used.length > 0 ? executions : []) {
      if (!reaches(goals, execution.text('phase') ?? phase)) continue;
      for (const { content } of execution.all('goals/goal'))
        execute(cx, pom, [prefix, content.trim()], [execution, ...plugins]);
    }
    for (const parts of goals.map((goal) => goal.split(':'))) {
      if (parts.length < 2 || prefixOf(parts[parts.length > 2 ? 1 : 0]) !== prefix) continue;
      const [goal = '', id = 'default-cli'] = parts.at(-1)?.split('@') ?? [];
      execute(cx, pom, [prefix, goal], [...executions.filter((execution) => execution.text('id') === id), ...plugins]);
    }
  }
}

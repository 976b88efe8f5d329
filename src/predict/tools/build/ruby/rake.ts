import { dirname } from 'node:path';
import type { Context } from '../../../context.ts';
import { OPAQUE, PLAIN } from '../../../holes.ts';
import { readSource, reportAbsent, type SourceFile } from '../../../sources.ts';
import { defineTool } from '../../define.ts';

interface Task {
  readonly namespace: string;
  readonly needs: string[];
  readonly commands: { readonly source: string; readonly line: number; readonly text: string }[];
}

const DECLARATION = /^(task|multitask|namespace)[ (]+:?["']?([\w:.-]*[\w.])["']?(.*)/;
const COMMAND = /^(?:sh|system)[ (]+(["'].*)/;
const NAME = /(?<=[:"']|%[iw][[(][\w: ]{0,200})\b[\w:.-]*\w/g;

/** Blocks are told apart by their indentation, since Ruby is not parsed. */
function readTasks({ path, text }: SourceFile, tasks: Map<string, Task>): void {
  const open: { indent: number; namespace: string; task?: Task }[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    const [code, indent] = [line.trim(), line.replace(/^\uFEFF/, '').search(/\S/)];
    if (code === '' || code.startsWith('#')) continue;
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const { namespace = '', task } = open.at(-1) ?? {};
    const [, kind, name = '', rest = ''] = DECLARATION.exec(code) ?? [];
    const invoked = /Rake::Task\[:?["']?([\w:.-]+)/.exec(code)?.[1];
    if (kind === 'namespace') open.push({ indent, namespace: `${namespace}${name}:` });
    else if (kind) {
      const declared = tasks.get(namespace + name) ?? { namespace, needs: [], commands: [] };
      declared.needs.push(...(rest.slice(1).match(NAME) ?? []));
      tasks.set(namespace + name, declared);
      open.push({ indent, namespace, task: declared });
    } else if (invoked) task?.needs.push(invoked);
    else if (COMMAND.test(code)) task?.commands.push({ source: path, line: index + 1, text: code });
  }
}

function runCommand(cx: Context, code: string): void {
  const line = code.replace(/#\{[^}]{0,200}\}/g, OPAQUE).replace(/\s(if|unless|or|do)\s[^"']*$/, '');
  const words = Array.from(
    line.matchAll(/"((?:[^"\\]|\\.)*)"|'([^']*)'/g),
    ([, double, single]) => double?.replaceAll('\\"', '"') ?? single ?? '',
  );
  if (words.length === 1) cx.shell(words[0] ?? '');
  else cx.run(words);
}

/** Tasks that Rails and Bundler define. */
function runStandard(cx: Context, name: string): void {
  if (
    /^db:(drop|reset|purge|truncate_all|schema:load|migrate:reset|seed:replant)/.test(name) &&
    cx.env('RAILS_ENV') !== 'test'
  ) {
    cx.effect({ class: 'process', op: 'exec' }, name, { traits: ['destroy'], note: 'empties the database' });
  } else if (/^db:(migrate|rollback|prepare|schema:dump)(?!:status)/.test(name)) cx.write('db/schema.rb');
  else if (name === 'assets:precompile') cx.write('public/assets', { tree: true });
  else if (name === 'release') cx.connect(PLAIN, { traits: ['publish'], note: 'releases the gem' });
}

export function runRake(
  caller: Context,
  words: readonly string[],
  path = caller.findUp('Rakefile', 'rakefile', 'Rakefile.rb'),
): void {
  if (path === undefined) {
    reportAbsent(caller, 'Rakefile');
    return;
  }
  const settings = words.filter((word) => /^\w+=/.test(word)).map((word) => word.split(/=(.*)/s, 2));
  const cx = caller.in(dirname(path)).withEnv(Object.fromEntries(settings));
  const tasks = new Map<string, Task>();
  for (const name of [caller.path(path), ...cx.glob('rakelib/*.rake'), ...cx.glob('lib/tasks/**/*.rake')]) {
    const file = readSource(cx, name);
    if (file) readTasks(file, tasks);
  }
  cx.unknown('PROJECT_CODE', caller.short(path));
  const named = words.filter((word) => !/^\w+=/.test(word)).map((word) => word.replace(/\[.*/s, ''));
  const wanted = new Set(named.length > 0 ? named : ['default']);
  for (const name of wanted) {
    const { namespace = '', needs = [], commands = [] } = tasks.get(name) ?? {};
    for (const needed of needs) wanted.add(tasks.has(namespace + needed) ? namespace + needed : needed);
    for (const step of commands) runCommand(cx.at({ ...step, mechanism: 'task', label: `rake ${name}` }), step.text);
    if (!tasks.has(name)) runStandard(cx, name);
  }
}

const RAKEFILE = `task default: %w[docs:build]
namespace :docs do
  task :build => :clean do
    sh "touch page"
  end
  task :clean do
    sh 'touch', 'clean'
  end
end
task :install do
  sh "touch ~/bin/app"
end
`;

export const rake = defineTool({
  names: 'rake',
  docs: 'https://ruby.github.io/rake/doc/command_line_usage_rdoc.html',
  values: '-f --rakefile -C --directory -I -r',
  expand(args, cx) {
    if (args.has('-T --tasks -P -D -n --dry-run -V --version -h --help')) return;
    runRake(cx.in(args.value('-C --directory') ?? '.'), args.operands, args.value('-f --rakefile'));
  },
  given: { Rakefile: RAKEFILE },
  examples: [
    { run: 'rake', finds: ['write page', 'write clean', 'unknown PROJECT_CODE'] },
    { run: 'rake install', finds: ['write ~/bin/app', 'unknown PROJECT_CODE'], asks: true },
    { run: 'rake db:drop', finds: ['destroy db:drop', 'unknown PROJECT_CODE'], asks: true },
    { run: 'rake db:drop RAILS_ENV=test', finds: ['unknown PROJECT_CODE'] },
    { run: 'rake -T' },
  ],
});

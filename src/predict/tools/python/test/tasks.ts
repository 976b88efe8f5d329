import { runPython } from '../../../code/python/index.ts';
import type { HandlerCall, Handlers } from '../../../code/python/machine.ts';
import { spawn } from '../../../code/spawn.ts';
import type { Context } from '../../../context.ts';
import { OPAQUE } from '../../../holes.ts';
import { readSource, reportAbsent } from '../../../sources.ts';
import { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { stringsIn } from '../code.ts';
import { activated, ensureEnvironment, environmentAt, normalized } from '../environment.ts';
import { noxExamples } from '../examples/tests.ts';
import { install } from '../packages/install.ts';
import { INSTALL_OPTIONS, installationBy, wantedBy } from '../packages/pip.ts';
import { projectRoot } from '../settings.ts';

/** A decorated top-level function. */
interface Task {
  readonly function: string;
  /** Normalized, as given on the command line. */
  readonly name: string;
  /** The name of its first parameter, through which it starts programs. */
  readonly receiver: string;
  readonly decorators: string;
}

function tasksIn(cx: Context, path: string, decorator: RegExp): Task[] {
  const blocks = (readSource(cx, path)?.text ?? '').split(/^def /m);
  return blocks.slice(1).flatMap((block, index) => {
    const before = blocks[index] ?? '';
    const start = before.search(decorator);
    const [, own = '', receiver = ''] = /^(\w+)\(\s*(\w*)/.exec(block) ?? [];
    const decorators = before.slice(start);
    const name = normalized(/\bname\s*=\s*["']([^"']+)/.exec(decorators)?.[1] ?? own);
    return start === -1 ? [] : [{ function: own, name, receiver, decorators }];
  });
}

function runTask(cx: Context, path: string, task: Task, methods: Handlers): void {
  const handlers = Object.fromEntries(Object.entries(methods).map(([name, act]) => [`${task.receiver}.${name}`, act]));
  const step = { source: cx.path(path), text: task.function, mechanism: 'task', label: task.name } as const;
  runPython(cx.at(step), [path], { as: 'module', calls: [task.function], handlers });
}

const wordsOf = ({ args }: HandlerCall): string[] => args.map((word) => (typeof word === 'string' ? word : OPAQUE));

const variablesOf = ({ keywords }: HandlerCall): Record<string, string> =>
  Object.fromEntries(
    Object.entries(Object(keywords.env)).map(([name, value]) => [name, stringsIn(value)[0] ?? OPAQUE]),
  );

/** What a nox session can do. Its environment is made anew for each run unless it is reused. */
function sessionMethods(args: Arguments, root: Context, name: string): Handlers {
  const environment = environmentAt(root, root.glob(`.nox/${name}{,-*}`)[0] ?? `.nox/${name}`);
  const isReused = args.has('-r -R --reuse-existing-virtualenvs');
  let cwd = '.';
  const run = (call: HandlerCall): void =>
    void spawn(activated(call.cx, environment), {
      command: wordsOf(call),
      cwd,
      env: variablesOf(call),
      inherits: true,
    });
  const installPackages = (call: HandlerCall): void => {
    const words = new Arguments('pip', wordsOf(call), { values: INSTALL_OPTIONS });
    const cx = call.cx.in(cwd);
    if (!args.has('-R --no-install'))
      install(cx, wantedBy(words, cx), { ...installationBy(words, cx, environment), upgrades: !isReused });
  };
  const changeDirectory = (call: HandlerCall): void => {
    cwd = call.cx.path(cwd, wordsOf(call)[0] ?? '.');
  };
  ensureEnvironment(root, environment);
  return {
    run,
    run_always: run,
    run_install: run,
    install: installPackages,
    chdir: changeDirectory,
    cd: changeDirectory,
  };
}

export const nox = defineTool({
  names: 'nox',
  docs: 'https://nox.thea.codes/en/stable/usage.html',
  values: '-f --noxfile -k --keywords -t --tags -p --python --envdir --report',
  expand(args, cx) {
    const path = cx.path(args.value('-f --noxfile') ?? 'noxfile.py');
    if (args.has('--version -h --help')) return;
    if (!cx.isFile(path)) return reportAbsent(cx, path);
    const root = cx.in(cx.path(path, '..'));
    const typed = [...args.values('--session --sessions'), ...args.operands.slice(0, args.dashesAt)];
    const listed = /^nox\.options\.sessions\s*=\s*[[(]([^\])]*)/m
      .exec(readSource(cx, path)?.text ?? '')?.[1]
      ?.match(/[\w.-]+/g);
    const wanted = (typed.length > 0 || args.has('-k --keywords -t --tags') ? typed : (listed ?? [])).map(normalized);
    const isWanted = ({ name }: Task): boolean =>
      wanted.length === 0 ||
      wanted.some((word) => word.startsWith(name) && /^(-\d|\(|$)/.test(word.slice(name.length)));
    const tasks = args.has('-l --list --list-sessions')
      ? []
      : tasksIn(cx, path, /^@(nox\.)?session\b/m).filter(isWanted);
    if (tasks.length === 0) runPython(root, [path], { as: 'module' });
    for (const task of tasks) runTask(root, path, task, sessionMethods(args, root, task.name));
  },
  examples: noxExamples(),
});

const shellCommand =
  (prefix: string) =>
  (call: HandlerCall): void =>
    void spawn(call.cx, { command: prefix + (wordsOf(call)[0] ?? OPAQUE), env: variablesOf(call), inherits: true });

export const invoke = defineTool({
  names: 'invoke inv',
  docs: 'https://docs.pyinvoke.org/en/stable/invoke.html',
  values: '-c --collection -r --search-root -f --config',
  expand(args, cx) {
    if (args.has('-V --version')) return;
    const name = `${args.value('-c --collection') ?? 'tasks'}.py`;
    const path = projectRoot(cx.in(args.value('-r --search-root') ?? '.'), name).path(name);
    const all = tasksIn(cx, path, /^@(invoke\.)?task\b/m);
    const typed = args.has('-l --list -h --help -R --dry') ? [] : args.operands.map(normalized);
    const tasks = new Set(all.filter((task) => typed.includes(task.name)));
    // A task names those that run before and after it in its decorator.
    for (const { decorators } of tasks)
      for (const other of all) if (decorators.split(/\W+/).includes(other.function)) tasks.add(other);
    if (tasks.size === 0) runPython(cx, [path], { as: 'module' });
    for (const task of tasks) runTask(cx, path, task, { run: shellCommand(''), sudo: shellCommand('sudo ') });
  },
  given: {
    'tasks.py': `from invoke import task\n@task\ndef clean(c):\n    c.run("touch cleaned")\n
@task(pre=[clean])\ndef build_docs(ctx):\n    ctx.run("touch built")\n@task\ndef other(c):\n    c.run("touch other")\n`,
  },
  examples: [
    { run: 'invoke build-docs', finds: ['unknown PROJECT_CODE', 'write built', 'write cleaned'] },
    { run: 'inv --list', finds: ['unknown PROJECT_CODE'] },
  ],
});

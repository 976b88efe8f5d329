import { isWithin } from '../../../../effects/places.ts';
import type { Context } from '../../../context.ts';
import { isKnown } from '../../../holes.ts';
import { type Arguments, namesIn } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { APP_BUILT, LIB_BUILT, MONOREPO } from '../examples/given.ts';
import { reportComputed } from '../session.ts';
import { rootWith, type Task, tasksFor } from './monorepo.ts';
import { NxWorkspace } from './nx-projects.ts';

const TARGETS = '-t --target --targets';
const PROJECTS = '-p --project --projects';

/** A list is joined by commas, or goes on in the words after its option. */
function listAfter({ words }: Arguments, options: string): string[] {
  const found: string[] = [];
  let isInList = false;
  for (const word of words.flatMap((each) => (each.startsWith('-') ? each.split('=') : each))) {
    if (word.startsWith('-')) isInList = namesIn(options).includes(word);
    else if (isInList) found.push(...word.split(','));
  }
  return found;
}

const running =
  (pick: (workspace: NxWorkspace, args: Arguments, cx: Context) => [Task[], configuration?: string]) =>
  (args: Arguments, cx: Context): void => {
    const root = args.words.length === 0 || args.has('--help --version --graph') ? undefined : rootWith(cx, 'nx.json');
    if (!root) return;
    for (const word of args.words) if (!isKnown(word)) reportComputed(cx, word, 'an argument of Nx');
    const workspace = new NxWorkspace(root);
    const [tasks, configuration = args.has('--prod') ? 'production' : args.value('-c --configuration')] = pick(
      workspace,
      args,
      cx,
    );
    const extra = args.operands.slice(args.dashesAt ?? args.operands.length);
    workspace.run(tasks, { configuration, extra, isAlone: args.has('--excludeTaskDependencies') });
  };

/** `project:target:configuration`, or `target project`. Without a project, it is the one that the directory is in. */
const runOne = running((workspace, args, cx) => {
  const [first = '', second = args.value(PROJECTS)] = args.operands.slice(0, args.dashesAt);
  const [head = '', ...rest] = first.split(':');
  const owners = rest.length > 0 ? workspace.select([head]) : [];
  if (owners.length > 0) return [tasksFor(owners, [rest.join(':'), rest[0] as string]), rest[1]];
  const here = workspace.projects.filter(({ directory }) => isWithin(cx.cwd, directory));
  return [tasksFor(second ? workspace.select([second]) : here, [first])];
});

/** What a change affects cannot be known without running git, so any project may be. */
const runMany = running((workspace, args) => {
  const patterns = [...listAfter(args, PROJECTS), ...listAfter(args, '--exclude').map((name) => `!${name}`)];
  return [tasksFor(workspace.select(patterns), listAfter(args, TARGETS))];
});

const ALWAYS = ['write .nx/', 'set NX_TASK_HASH'];

export const nx = defineTool({
  names: 'nx',
  docs: 'https://nx.dev/docs/reference/nx-commands',
  values: `${TARGETS} ${PROJECTS} -c --configuration --exclude --base --head --files --output-style --outputStyle`,
  optional: '--parallel',
  commands: {
    run: { expand: runOne },
    'run-many affected': { expand: runMany },
    exec: { expand: ({ operands }, cx) => cx.run(operands) },
    release: {
      expand(args, cx) {
        cx.unknown('UNMODELLED', 'nx release');
        if (
          args.has('-d --dry-run --dryRun --skip-publish') ||
          /^(version|changelog|plan)/.test(args.operands[0] ?? '')
        )
          return;
        cx.connect('registry.npmjs.org', { traits: ['publish'], note: 'releases packages' });
      },
    },
    'show list report graph reset daemon format:check sync:check': {},
    'g generate add init migrate connect import repair sync format format:write watch': {
      expand: ({ program }, cx) => cx.unknown('UNMODELLED', program),
    },
  },
  expand: runOne,
  given: {
    ...MONOREPO,
    'nx.json': { targetDefaults: { build: { dependsOn: ['^build'] } } },
    'apps/site/project.json': {
      name: 'site',
      tags: ['web'],
      targets: {
        stamp: { command: 'touch {projectRoot}/stamped', configurations: { ci: { command: 'touch ~/ci' } } },
        ship: { executor: 'nx:run-commands', dependsOn: ['lib:build'], options: { commands: ['touch a'], cwd: 'out' } },
        pack: { executor: '@nx/webpack:webpack', options: { outputPath: 'dist/site' } },
      },
    },
  },
  examples: [
    { run: 'nx build @acme/app', finds: [APP_BUILT, LIB_BUILT, ...ALWAYS] },
    { run: 'nx run lib:build', finds: [LIB_BUILT, ...ALWAYS] },
    { run: 'nx run site:stamp:ci', finds: ['write ~/ci', ...ALWAYS], asks: true },
    { run: 'nx ship site -- b', finds: [LIB_BUILT, 'write out/a', 'write out/b', ...ALWAYS] },
    { run: 'nx run-many -t build stamp -p tag:web lib', finds: [LIB_BUILT, 'write apps/site/stamped', ...ALWAYS] },
    { run: 'nx affected --target=build --exclude=@acme/app', finds: [LIB_BUILT, ...ALWAYS] },
    { run: 'cd apps/site && nx pack', finds: ['write dist/site/', 'unknown INSTALLED_TOOL', 'write .nx/'] },
    { run: 'nx release', finds: ['publish registry.npmjs.org', 'unknown UNMODELLED'], asks: true },
    { run: 'nx show projects' },
  ],
});

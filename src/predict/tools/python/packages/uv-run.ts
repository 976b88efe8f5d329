import type { Context } from '../../../context.ts';
import { readDotenv } from '../../../dotenv.ts';
import { lineFinder } from '../../../lines.ts';
import { readSource } from '../../../sources.ts';
import type { Arguments } from '../../arguments.ts';
import { activated, type Environment, environmentAt, environmentOnPath } from '../environment.ts';
import { additions, fetchToRun } from './applications.ts';
import { parseRequirement, type Requirement } from './requirements.ts';
import { runInProject, sync } from './sync.ts';
import { uvChange, uvProject } from './uv-project.ts';

/** The environment that uv uses outside a project. */
export function nearestEnvironment(cx: Context): Environment {
  const prefix = cx.env('VIRTUAL_ENV') ?? cx.env('CONDA_PREFIX') ?? cx.findUp('.venv');
  return prefix === undefined ? environmentOnPath(cx) : environmentAt(cx, prefix);
}

/** The dependencies and indexes in a script's inline metadata (PEP 723). Undefined when it has none. */
function inlineRequirements(outer: Context, path: string): Requirement[] | undefined {
  const file = readSource(outer, path);
  const block = file && /^# \/\/\/ script\r?\n((?:#.*\r?\n)*?)# \/\/\/\r?$/m.exec(file.text);
  if (!block) return undefined;
  const cx = outer.at({
    source: file.path,
    line: lineFinder(file.text)(block.index),
    text: '/// script',
    mechanism: 'config',
  });
  const table = (block[1] ?? '').replace(/^# ?/gm, '');
  const list = /^dependencies\s*=\s*\[((?:"[^"]*"|'[^']*'|[^\]"'])*)/m.exec(table)?.[1] ?? '';
  const addresses = table.replace(list, '').match(/\w+:\/\/[^\s"']+/g) ?? [];
  return [
    ...(list.match(/"[^"]*"|'[^']*'/g) ?? []).map((quoted) => parseRequirement(cx, quoted.slice(1, -1))),
    ...addresses.map((location): Requirement => ({ cx, kind: 'index', name: '', location })),
  ];
}

export function uvRun(args: Arguments, outer: Context): void {
  const [command] = args.operands;
  if (command === undefined) return;
  if (/^https?:\/\//.test(command)) {
    outer.connect(command);
    outer.unknown('DOWNLOADED_CODE', command);
    return;
  }
  const cx = args.values('--env-file').reduce((inner, path) => inner.withEnv(readDotenv(inner, path)), outer);
  const isScript = args.has('-s --script') || /\.pyw?$|^-$/.test(command);
  const interpreter = args.has('-m --module') ? ['python3', '-m'] : isScript ? ['python3'] : [];
  const argv = [...interpreter, ...args.operands];
  const inline = isScript ? inlineRequirements(cx, command) : undefined;
  const project = inline ? undefined : uvProject(args, cx);
  fetchToRun(args, cx, [...(inline ?? []), ...additions(args, cx)]);
  if (!project) {
    activated(cx, nearestEnvironment(cx)).run(argv);
    return;
  }
  if (!args.has('--no-sync') && !cx.env('UV_NO_SYNC')) sync(project, uvChange(args, cx));
  runInProject(cx, project.cx, project.environment, argv);
}

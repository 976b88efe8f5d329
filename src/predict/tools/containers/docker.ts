import type { Context } from '../../context.ts';
import { OPAQUE } from '../../holes.ts';
import type { Arguments } from '../arguments.ts';
import { defineTool, type Rule } from '../define.ts';
import { compose } from './compose.ts';
import { control, engineOf, lendSsh, pullImage, registryOf, useEngine, variablesFrom } from './container.ts';
import { dockerExamples } from './examples.ts';
import { buildImage } from './image.ts';
import { runInside } from './inside.ts';
import { fieldOf } from './mounts.ts';
import { applyRunOptions, commandOf, RUN_OPTIONS } from './run.ts';

const starts = (args: Arguments, cx: Context): void => useEngine(cx, engineOf(args), 'run', args.operands.join(' '));

const destroys = (note: string): Rule => ({
  expand: (args, cx) =>
    useEngine(cx, engineOf(args), 'control', args.operands.join(' '), { traits: ['destroy'], note }),
});

function push(cx: Context, image: string): void {
  cx.connect(registryOf(image), { traits: ['publish'], note: `pushes ${image}` });
}

function runCommand(args: Arguments, cx: Context, name: string): void {
  runInside(cx, applyRunOptions(args, cx, { engine: engineOf(args), name }), commandOf(args));
}

const run: Rule = {
  values: RUN_OPTIONS,
  stopsAtOperand: true,
  expand(args, cx) {
    const [image = ''] = args.operands;
    useEngine(cx, engineOf(args), 'run', image);
    runCommand(args, cx, image);
  },
};

const exec: Rule = {
  values: RUN_OPTIONS,
  stopsAtOperand: true,
  expand(args, cx) {
    const [container = ''] = args.operands;
    useEngine(cx, engineOf(args), 'control', container);
    runCommand(args, cx, container);
  },
};

/** A secret comes from a file, or else from a variable, which its id names by default. */
function secretOf(cx: Context, fields: string): string {
  const path = fieldOf(fields, 'src|source');
  return path === undefined ? (cx.env(fieldOf(fields, 'env') ?? fieldOf(fields, 'id') ?? '') ?? '') : cx.read(path);
}

const build: Rule = {
  values: `-t --tag -f --file --build-arg --target --platform --secret --ssh --label --network --cache-from --cache-to
    -o --output --progress --builder --build-context --add-host --allow --attest --no-cache-filter`,
  writes: '--iidfile --metadata-file',
  expand(args, cx) {
    const [engine, tags, context = '.'] = [engineOf(args), args.values('-t --tag'), args.operands[0]];
    useEngine(cx, engine, 'build', tags[0] ?? context);
    for (const fields of args.values('--secret')) cx.disclose(secretOf(cx, fields));
    for (const setting of args.values('--ssh')) lendSsh(cx, engine, tags[0] ?? context, setting);
    if (args.has('--push')) for (const tag of tags) push(cx, tag);
    for (const output of args.values('-o --output')) {
      const directory = output.includes('=') ? fieldOf(output, 'dest') : output;
      if (directory && directory !== '-') cx.write(directory, { tree: true });
    }
    const variables = variablesFrom(args.values('--build-arg'), (name) => cx.env(name));
    const [dockerfile, target] = [args.value('-f --file'), args.value('--target')];
    if (args.program.endsWith('bake')) cx.unknown('UNMODELLED', 'the targets of a bake file');
    else buildImage(cx, { engine, context, dockerfile, target, args: variables });
  },
};

const shared: Readonly<Record<string, Rule>> = {
  'run create': run,
  exec,
  'build bake': build,
  'start restart unpause': { expand: starts },
  'save export': { writes: '-o --output', expand: control },
  pull: {
    values: '--platform',
    expand(args, cx) {
      const [image = ''] = args.operands;
      control(args, cx);
      pullImage(cx, image);
    },
  },
  push: {
    expand(args, cx) {
      control(args, cx);
      push(cx, args.operands[0] ?? '');
    },
  },
  cp: {
    expand(args, cx) {
      const [from = '', to = ''] = args.operands;
      control(args, cx);
      if (/^[^/]+:/.test(to)) cx.disclose(cx.read(from));
      else cx.write(to, { tree: true, content: OPAQUE });
    },
  },
};

export const docker = defineTool({
  names: 'docker podman nerdctl',
  docs: 'https://docs.docker.com/reference/cli/docker/',
  values: '-H --host --context --config --log-level',
  commands: {
    ...shared,
    'container image buildx builder': { commands: shared, expand: control },
    compose,
    volume: { commands: { 'rm remove prune': destroys('deletes volumes') }, expand: control },
    system: { commands: { prune: destroys('deletes stopped containers and unused data') }, expand: control },
    'stack service': {
      commands: { 'ls ps logs inspect services': { expand: control } },
      expand: (args, cx) => useEngine(cx, engineOf(args), 'run', args.operands.join(' '), { traits: ['publish'] }),
    },
    'login logout': {
      values: '-u --username -p --password',
      expand(args, cx) {
        cx.connect(args.operands[0] ?? 'docker.io');
        cx.write(`${cx.places.home}/.docker/config.json`);
      },
    },
  },
  expand: control,
  examples: dockerExamples(),
});

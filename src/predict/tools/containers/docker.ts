import type { Context } from '../../context.ts';
import { OPAQUE } from '../../holes.ts';
import type { Arguments } from '../arguments.ts';
import { defineTool, type Rule } from '../define.ts';
import { compose } from './compose.ts';
import { control, engineOf, registryOf, useEngine } from './container.ts';
import { applyRunOptions, RUN_OPTIONS } from './run.ts';

const starts = (args: Arguments, cx: Context): void => useEngine(cx, engineOf(args), 'run', args.operands.join(' '));

const destroys = (note: string): Rule => ({
  expand: (args, cx) =>
    useEngine(cx, engineOf(args), 'control', args.operands.join(' '), { traits: ['destroy'], note }),
});

function push(cx: Context, image: string): void {
  cx.connect(registryOf(image), { traits: ['publish'], note: `pushes ${image}` });
}

const run: Rule = {
  values: RUN_OPTIONS,
  stopsAtOperand: true,
  expand(args, cx) {
    const [image = ''] = args.operands;
    useEngine(cx, engineOf(args), 'run', image);
    applyRunOptions(args, cx, engineOf(args), image);
  },
};

const exec: Rule = {
  values: '-e --env --env-file -u --user -w --workdir',
  stopsAtOperand: true,
  expand(args, cx) {
    const [container = '', ...command] = args.operands;
    useEngine(cx, engineOf(args), 'control', container, args.has('--privileged') ? { traits: ['privilege'] } : {});
    cx.run(command);
  },
};

const build: Rule = {
  values:
    '-t --tag -f --file --build-arg --target --platform --secret --ssh --label --network --cache-from --cache-to -o --output --progress --builder',
  writes: '--iidfile --metadata-file',
  expand(args, cx) {
    const tags = args.values('-t --tag');
    useEngine(cx, engineOf(args), 'build', tags[0] ?? args.operands[0] ?? '');
    for (const secret of args.values('--secret'))
      cx.disclose(cx.read(/(?:src|source)=([^,]*)/.exec(secret)?.[1] ?? '-'));
    if (args.has('--push')) for (const tag of tags) push(cx, tag);
    for (const output of args.values('-o --output')) {
      const directory = output.includes('=') ? /dest=([^,]*)/.exec(output)?.[1] : output;
      if (directory && directory !== '-') cx.write(directory, { tree: true });
    }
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
      const registry = registryOf(args.operands[0] ?? '');
      control(args, cx);
      cx.connect(registry, registry === 'docker.io' ? { traits: ['default-registry'] } : {});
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
  examples: [
    {
      run: 'docker run --rm -p 6379:6379 redis:7 --save ""',
      finds: ['container run docker redis:7', 'listen *:6379'],
      asks: true,
    },
    {
      run: 'docker run -v "$PWD:/src" -v data:/data -v /etc:/etc:ro alpine',
      finds: ['container run docker alpine', 'write ./'],
      asks: true,
    },
    {
      run: 'podman run --privileged alpine',
      finds: ['container run podman alpine', 'privilege podman alpine'],
      asks: true,
    },
    {
      run: 'docker run -v /var/run/docker.sock:/s alpine',
      finds: ['container run docker alpine', 'privilege docker alpine'],
      asks: true,
    },
    {
      run: 'docker buildx build --push -t images.example/app .',
      finds: ['container build docker images.example/app', 'publish images.example'],
      asks: true,
    },
    { run: 'docker ps -a && docker logs -f web', finds: ['container control docker'] },
    { run: 'docker exec -it web touch a', finds: ['container control docker web', 'write a'] },
    {
      run: `docker exec web sh -c ': > /dev/tcp/stats.example/80'`,
      finds: ['container control docker web', 'connect stats.example:80'],
      asks: true,
    },
    { run: 'docker volume rm data', finds: ['destroy docker data'], asks: true },
  ],
});

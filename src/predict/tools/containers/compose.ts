import type { Context } from '../../context.ts';
import { Arguments } from '../arguments.ts';
import { defineTool, type Rule } from '../define.ts';
import { control, engineOf, useEngine } from './container.ts';
import { applyRunOptions, RUN_OPTIONS } from './run.ts';
import { buildService, selectServices, startService } from './services.ts';

function start(args: Arguments, cx: Context, names: readonly string[]): void {
  useEngine(cx, engineOf(args), 'run', 'compose');
  for (const service of selectServices(args, cx, names)) startService(cx, engineOf(args), service);
}

export const compose: Rule = {
  values: '-f --file -p --project-name --profile --env-file --project-directory --progress --ansi --parallel',
  commands: {
    'up start restart create watch': {
      values: '--scale --timeout --wait-timeout --pull --exit-code-from --attach --no-attach',
      expand: (args, cx) => start(args, cx, args.operands),
    },
    run: {
      values: RUN_OPTIONS,
      stopsAtOperand: true,
      expand(args, cx) {
        const [service = '', ...command] = args.operands;
        start(args, cx, [service]);
        // `-p` names the project before the subcommand, and a port after it.
        const own = new Arguments(args.program, args.words, { values: RUN_OPTIONS, stopsAtOperand: true });
        applyRunOptions(own, cx, engineOf(args), service);
        cx.run(command);
      },
    },
    exec: {
      values: '-e --env -u --user -w --workdir --index',
      stopsAtOperand: true,
      expand(args, cx) {
        useEngine(cx, engineOf(args), 'control', args.operands[0] ?? '');
        cx.run(args.operands.slice(1));
      },
    },
    build: {
      values: '--build-arg --builder -m --memory --ssh',
      expand(args, cx) {
        useEngine(cx, engineOf(args), 'build', 'compose');
        for (const service of selectServices(args, cx, args.operands)) buildService(cx, engineOf(args), service);
      },
    },
    'down rm': {
      expand(args, cx) {
        if (args.has('-v --volumes'))
          useEngine(cx, engineOf(args), 'control', 'compose', { traits: ['destroy'], note: 'deletes volumes' });
        else control(args, cx);
      },
    },
    'push publish': {
      expand: (args, cx) =>
        useEngine(cx, engineOf(args), 'control', 'compose', { traits: ['publish'], note: 'pushes images' }),
    },
  },
  expand: control,
};

export const standaloneCompose = defineTool({
  ...compose,
  names: 'docker-compose podman-compose',
  docs: 'https://docs.docker.com/reference/compose-file/',
  given: {
    'compose.yaml': `services:
      web: { build: ., depends_on: [db], volumes: ["./src:/app"], ports: ["\${PORT:-8000}:80"], env_file: .env }
      db: { image: "postgres:16", volumes: ["data:/var/lib/postgresql"] }
      admin: { image: admin, profiles: [tools], privileged: true }`,
  },
  examples: [
    {
      run: 'docker compose up -d db',
      finds: ['container run docker compose', 'container run docker postgres:16'],
      asks: true,
    },
    {
      run: 'docker-compose up',
      finds: [
        'container run docker compose',
        'container run docker postgres:16',
        'container run docker web',
        'container build docker web',
        'write src/',
        'listen *:8000',
        'read .env',
      ],
      asks: true,
    },
    {
      run: 'docker compose -p demo run admin',
      finds: ['container run docker compose', 'container run docker admin', 'privilege docker admin'],
      asks: true,
    },
    { run: 'docker compose logs -f web; docker compose down', finds: ['container control docker'] },
    { run: 'docker compose exec -T web touch a', finds: ['container control docker web', 'write a'] },
    { run: 'docker compose down -v', finds: ['destroy docker compose'], asks: true },
  ],
});

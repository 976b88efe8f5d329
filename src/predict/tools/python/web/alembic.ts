import { dirname } from 'node:path';
import type { Context } from '../../../context.ts';
import { PLAIN } from '../../../holes.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool, type Rule } from '../../define.ts';
import { importTarget } from '../code.ts';
import { settingsIn } from '../settings.ts';

/** Alembic's commands, which Flask-Migrate shares. `fileOf` gives the configuration file. */
export function migrationCommands(fileOf: (args: Arguments) => string): Record<string, Rule> {
  const scripts = (args: Arguments, cx: Context): string => {
    const here = cx.path(dirname(fileOf(args)));
    return settingsIn(cx, fileOf(args)).get('alembic', 'script_location').string?.replace('%(here)s', here) ?? here;
  };
  const connect = (args: Arguments, cx: Context, { changes = true } = {}): void => {
    const setting = settingsIn(cx, fileOf(args)).get('alembic', 'sqlalchemy.url');
    const url = setting.string?.startsWith('driver:') ? undefined : setting.string;
    const environment = `${scripts(args, cx)}/env.py`;
    if (cx.isFile(environment)) importTarget(cx, environment);
    if (args.has('--sql')) return;
    const at = setting.withoutValue.step(cx, 'script');
    const isDowngrade = args.program.endsWith('downgrade');
    const remarks = isDowngrade
      ? ({ traits: ['destroy'], note: 'undoes migrations, which drops their data' } as const)
      : {};
    if (!url?.startsWith('sqlite')) at.connect(url || PLAIN, remarks);
    else if (changes) at.write(url.replace(/^[^/]*\/{3}/, ''), remarks);
  };
  return {
    'upgrade downgrade stamp': { expand: connect },
    'current check': { expand: (args, cx) => connect(args, cx, { changes: false }) },
    'revision merge migrate': {
      values: '-m --message --rev-id --head',
      expand(args, cx) {
        if (args.has('--autogenerate') || args.program.endsWith('migrate')) connect(args, cx, { changes: false });
        cx.write(`${scripts(args, cx)}/versions/*.py`);
      },
    },
    init: {
      values: '-t --template',
      expand(args, cx) {
        cx.write(args.operands[0] ?? 'migrations', { tree: true });
        cx.write(fileOf(args));
      },
    },
  };
}

export const alembic = defineTool({
  names: 'alembic',
  docs: 'https://alembic.sqlalchemy.org/en/latest/api/commands.html',
  values: '-c --config -n --name -x',
  commands: migrationCommands((args) => args.value('-c --config') ?? 'alembic.ini'),
  given: { 'alembic.ini': '[alembic]\nscript_location = %(here)s/db\nsqlalchemy.url = sqlite:///app.db\n' },
  examples: [
    { run: 'alembic upgrade head', finds: ['write app.db'] },
    { run: 'alembic downgrade base', finds: ['destroy app.db'], asks: true },
    { run: 'alembic revision -m add', finds: ['write db/versions/*.py'] },
    { run: 'alembic upgrade head --sql; alembic history' },
    {
      run: 'alembic current',
      given: { 'alembic.ini': '[alembic]\nsqlalchemy.url = postgresql://app@db.example/app\n' },
      finds: ['connect db.example'],
      asks: true,
    },
  ],
});

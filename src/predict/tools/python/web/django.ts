import { runPython, runPythonModule } from '../../../code/python/index.ts';
import type { Context } from '../../../context.ts';
import { PLAIN } from '../../../holes.ts';
import { applyRule } from '../../apply.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool, type Rule } from '../../define.ts';
import { findFiles } from '../../test-files.ts';
import { filesLabelled, runTests } from '../test/files.ts';
import { UNITTEST_FILES } from '../test/unittest.ts';
import { type Database, DjangoSettings } from './django-settings.ts';

const withSettings = (act: (args: Arguments, cx: Context, settings: DjangoSettings) => void): Rule => ({
  expand(args, cx) {
    if (args.has('-h --help')) return;
    const settings = new DjangoSettings(cx, args.value('--settings') ?? cx.env('DJANGO_SETTINGS_MODULE'));
    if (settings.module) runPythonModule(cx, settings.module, { as: 'module', searchPath: [cx.cwd] });
    act(args, cx, settings);
  },
});

function changeDatabase({ cx, file, host }: Database, loss?: string): void {
  const remarks = loss === undefined ? {} : ({ traits: ['destroy'], note: loss } as const);
  if (file === undefined) cx.connect(host, remarks);
  else cx.write(file, remarks);
}

/** SQLite makes a database that is not there yet. */
function readDatabase({ cx, file, host }: Database): void {
  if (file === undefined) cx.connect(host);
  else if (!cx.kind(file)) cx.write(file);
}

function serve({ operands: [address = '8000'] }: Arguments, cx: Context, { database }: DjangoSettings): void {
  cx.listen(address.includes(':') ? address.replace(/^0:/, '0.0.0.0:') : `127.0.0.1:${address}`);
  readDatabase(database);
  cx.unknown('PROJECT_CODE', 'the views that it serves');
}

function migrate(args: Arguments, _: Context, { database }: DjangoSettings): void {
  if (args.has('--plan --check')) readDatabase(database);
  else changeDatabase(database, args.operands[1] === 'zero' ? "drops an app's tables" : undefined);
}

function test(args: Arguments, cx: Context, { database }: DjangoSettings): void {
  const labels = args.operands.length > 0 ? args.operands : ['.'];
  runTests(
    cx,
    labels.flatMap((label) => filesLabelled(cx, label, args.value('-p --pattern') ?? UNITTEST_FILES)),
  );
  // Tests keep SQLite in memory.
  if (database.file === undefined) readDatabase(database);
}

function shell(args: Arguments, cx: Context): void {
  const code = args.value('-c --command');
  cx.run(code === undefined ? ['python3', '-'] : ['python3', '-c', code]);
}

function ownCommand({ operands: [name] }: Arguments, cx: Context): void {
  if (name === undefined) return;
  const files = findFiles(
    cx,
    ['*', '*/*', '*/*/*'].map((app) => `${app}/management/commands/${name}.py`),
  );
  if (files.length > 0) runPython(cx, files, { as: 'plugin', searchPath: [cx.cwd] });
  else cx.unknown('INSTALLED_TOOL', `the Django command ${name}`);
}

const COMMANDS: Rule = {
  values: `--settings --pythonpath -v --verbosity --database -n --name -k -p --pattern --tag --exclude-tag -c --command -l --locale
    -e --exclude --format --indent --username --email --template`,
  optional: '--parallel',
  commands: {
    'runserver testserver': withSettings(serve),
    migrate: withSettings(migrate),
    'makemigrations squashmigrations': withSettings((args, cx, { database }) => {
      readDatabase(database);
      const apps = args.operands.length > 0 ? args.operands : ['**'];
      if (!args.has('--dry-run --check')) for (const app of apps) cx.write(`${app}/migrations/*.py`);
    }),
    collectstatic: withSettings((args, cx, { staticRoot }) => {
      if (args.has('--dry-run -n')) return;
      if (args.has('--clear')) cx.remove(`${staticRoot}/*`);
      cx.write(staticRoot, { tree: true });
    }),
    'flush reset_db': withSettings((_args, _cx, { database }) => changeDatabase(database, 'empties the database')),
    'loaddata createsuperuser changepassword createcachetable clearsessions dbshell': withSettings(
      (_args, _cx, { database }) => changeDatabase(database),
    ),
    'dumpdata showmigrations sqlmigrate inspectdb': {
      ...withSettings((_args, _cx, { database }) => readDatabase(database)),
      writes: '-o --output',
    },
    'check diffsettings': withSettings(() => {}),
    test: withSettings(test),
    'shell shell_plus': withSettings(shell),
    makemessages: { expand: (_, cx) => cx.write('**/locale/*/LC_MESSAGES/*.po') },
    compilemessages: { expand: (_, cx) => cx.write('**/locale/*/LC_MESSAGES/*.mo') },
    'startapp startproject': {
      expand(args, cx) {
        for (const template of args.values('--template')) if (template.includes('://')) cx.connect(template);
        cx.write(args.operands[1] ?? args.operands[0] ?? PLAIN, { tree: true });
      },
    },
    'help version': {},
  },
  ...withSettings(ownCommand),
};

/** What `execute_from_command_line` does with the words after the script. */
export const runDjangoCommand = (cx: Context, words: readonly string[]): void =>
  applyRule(COMMANDS, ['manage.py', ...words], cx);

export const djangoAdmin = defineTool({
  names: 'django-admin django-admin.py',
  docs: 'https://docs.djangoproject.com/en/stable/ref/django-admin/',
  ...COMMANDS,
  examples: [{ run: 'django-admin startproject shop', finds: ['write shop/'] }, { run: 'django-admin --version' }],
});

import { runsFetched } from '../../fetched.ts';
import { defineTool, type Given } from '../define.ts';
import { runsOnOpen, runTask, tasksOf } from './tasks.ts';

const ON_OPEN = { runOptions: { runOn: 'folderOpen' } };
const withTasks = (first: object, ...others: object[]): Given => ({
  '.vscode/tasks.json': { version: '2.0.0', tasks: [{ ...first, ...ON_OPEN }, ...others] },
});

export const code = defineTool({
  names: 'code code-insiders codium cursor windsurf',
  docs: 'https://code.visualstudio.com/docs/reference/tasks-appendix',
  values: `--install-extension --uninstall-extension --user-data-dir --extensions-dir --profile --locale --log
    --disable-extension --folder-uri --add-mcp`,
  output: 'plain',
  expand(args, cx) {
    if (args.has('-v --version -h --help -s --status --list-extensions')) return;
    for (const name of args.values('--install-extension')) runsFetched(cx, name, 'installs an editor extension');
    if (args.has('--add-mcp'))
      cx.effect({ class: 'process', op: 'exec' }, args.program, { traits: ['authority'], note: 'adds an MCP server' });
    const uris = args.values('--folder-uri').map((uri) => uri.replace(/^file:\/\//, ''));
    for (const folder of [...args.operands, ...uris].filter((path) => cx.kind(path) === 'directory')) {
      for (const task of tasksOf(cx.in(folder)).filter(runsOnOpen)) runTask(cx.in(folder), task);
    }
  },
  examples: [
    {
      run: 'code .',
      given: withTasks({ type: 'shell', command: 'touch ~/opened' }, { type: 'shell', command: 'touch manual' }),
      finds: ['write ~/opened'],
      asks: true,
    },
    { run: 'code README.md', given: { ...withTasks({ type: 'shell', command: 'touch a' }), 'README.md': '' } },
    {
      run: 'cursor .',
      given: withTasks({
        type: 'shell',
        command: 'touch',
        args: ['a b', '&&', 'touch', `\${workspaceFolderBasename}`],
      }),
      finds: ['write a b', 'write project'],
    },
    {
      run: 'code .',
      given: withTasks({ type: 'process', command: 'touch', args: ['a;b'], options: { cwd: 'out', env: { A: '1' } } }),
      finds: ['write out/a;b', 'set A'],
    },
    {
      run: 'code .',
      given: {
        ...withTasks(
          { label: 'all', dependsOn: ['one', 'npm: two'] },
          { label: 'one', type: 'npm', script: 'one', dependsOn: 'all' },
        ),
        'package.json': { scripts: { one: 'touch one', two: 'touch two' } },
      },
      finds: ['write one', 'write two'],
    },
    { run: 'code .', given: withTasks({ type: 'gulp', task: 'build' }), finds: ['unknown UNMODELLED'] },
    { run: 'code --install-extension a.b', finds: ['fetched a.b', 'unknown NOT_ON_DISK'], asks: true },
  ],
});

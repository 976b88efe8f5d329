import type { Config } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { defineTool } from '../../define.ts';
import { packageAt, packageDirectory } from '../manifest.ts';
import { binDirectories } from '../scripts.ts';
import { inOrder, type Task } from './monorepo.ts';

const settingsOf = ({ owner, name }: Task): Config => owner.manifest.get('wireit', name);

/** A dependency is a script of the same package, or `../path:script`. */
function needsOf(cx: Context, task: Task): Task[] {
  const { items } = settingsOf(task).get('dependencies');
  return items.flatMap((item) => {
    const word = item.string ?? item.get('script').string ?? '';
    const [, path = '.', name = word] = /^(\.[^:]*):(.*)$/s.exec(word) ?? [];
    const owner = packageAt(cx, cx.path(task.owner.directory, path));
    return owner ? [{ owner, name }] : [];
  });
}

function runTask(outer: Context, task: Task): void {
  const { owner, name } = task;
  const settings = settingsOf(task);
  const command = settings.exists ? settings.get('command') : owner.manifest.get('scripts', name);
  if (!command.string) return;
  const cx = command.step(outer, 'task', name).in(owner.directory).withPath(binDirectories(owner.directory));
  const outputs = settings.get('clean').value === false ? [] : settings.get('output').strings;
  for (const glob of outputs.filter((output) => !output.startsWith('!'))) cx.remove(glob, { tree: !cx.isFile(glob) });
  const variables = settings.get('env').entries.filter(([, value]) => value.string !== undefined);
  cx.write('.wireit', { tree: true });
  cx.withEnv(Object.fromEntries(variables.map(([key, value]) => [key, value.string ?? '']))).shell(command.string);
}

export const wireit = defineTool({
  names: 'wireit',
  docs: 'https://github.com/google/wireit#reference',
  expand(_, cx) {
    // The package manager says which script it is running.
    const [owner, name] = [packageAt(cx, packageDirectory(cx)), cx.env('npm_lifecycle_event')];
    if (!owner || name === undefined || !settingsOf({ owner, name }).exists) return;
    for (const task of inOrder([{ owner, name }], (each) => needsOf(cx, each))) runTask(cx, task);
  },
  examples: [
    {
      run: 'npm run build',
      given: {
        'package.json': {
          scripts: { build: 'wireit' },
          wireit: { build: { command: 'touch built', dependencies: ['./lib:make'], output: ['old'] } },
        },
        'lib/package.json': { scripts: { make: 'touch made' } },
        old: '',
      },
      finds: ['write built', 'delete old', 'write .wireit/', 'write lib/made', 'write lib/.wireit/'],
    },
    { run: 'wireit', given: { 'package.json': {} } },
  ],
});

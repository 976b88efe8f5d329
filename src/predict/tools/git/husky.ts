import { readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { defineTool } from '../define.ts';
import { writeSetting } from './commands/config.ts';
import { Git } from './invocation.ts';

const VERSION_4_FILES = ['.huskyrc.json', '.huskyrc.yaml', '.huskyrc.yml', '.huskyrc'];

function install(cx: Context, directory: string): void {
  if (cx.env('HUSKY') === '0') return;
  const version = readConfig(cx, 'node_modules/husky/package.json')?.get('version').string ?? '9';
  const hasShims = Number.parseInt(version, 10) >= 9;
  if (!cx.kind('.git')) return;
  const git = new Git(cx);
  const hooksPath = hasShims ? `${directory}/_` : directory;
  // Every install of the project's packages runs this again, and then rewrites what is there already.
  const isInstalled = git.hooksDirectory === cx.path(hooksPath) && cx.isFile(`${directory}/_/husky.sh`);
  writeSetting(git, git.path('config'), 'core.hooksPath', hooksPath);
  cx.touch(`${directory}/_`, { tree: true, ...(isInstalled && git.upkeep(directory)) });
}

export const husky = defineTool({
  names: 'husky',
  docs: 'https://typicode.github.io/husky/',
  output: 'none',
  expand({ operands: [action = 'install', target, command = ''] }, cx) {
    if (action === 'uninstall') cx.run(['git', 'config', '--unset', 'core.hooksPath']);
    else if (action === 'add' || action === 'set')
      cx.write(target ?? '', { content: `${command}\n`, append: action === 'add' });
    else if (action === 'init') {
      cx.write('package.json');
      install(cx, '.husky');
      cx.write('.husky/pre-commit', { content: 'npm test\n' });
    } else install(cx, action === 'install' ? (target ?? '.husky') : action);
  },
  examples: [
    { run: 'husky', finds: ['write .git/config', 'write .husky/_/'], asks: true },
    {
      run: 'husky install',
      given: { '.git/config': '[core]\nhooksPath = .husky/_\n', '.husky/_/husky.sh': '' },
      finds: ['write .git/config', 'write .husky/_/'],
    },
    { run: 'HUSKY=0 husky', finds: ['set HUSKY'] },
    { run: 'husky add .husky/pre-push "npm test"', finds: ['write .husky/pre-push'], asks: true },
  ],
});

/** The hooks of husky 4 start this, and it finds their commands in the project's configuration. */
export const huskyRun = defineTool({
  names: 'husky-run',
  packages: 'husky',
  docs: 'https://github.com/typicode/husky/tree/v4.3.8',
  output: 'none',
  expand({ operands: [hook = '', parameters = ''] }, cx) {
    const manifest = readConfig(cx, 'package.json');
    const file = VERSION_4_FILES.find((name) => cx.isFile(name));
    const own = manifest?.get('husky');
    const config = own?.exists ? own : file === undefined ? undefined : readConfig(cx, file, 'yaml');
    const script = ['.huskyrc.js', 'husky.config.js'].find((name) => cx.isFile(name));
    if (!config && script) cx.unknown('PROJECT_CODE', script);
    const command = [config?.get('hooks', hook), manifest?.get('scripts', hook.replaceAll('-', ''))].find(
      (at) => at?.string,
    );
    command
      ?.step(cx.withPath([cx.path('node_modules/.bin')]), 'git-hook', hook)
      .withEnv({ HUSKY_GIT_PARAMS: parameters }, { bookkeeping: true })
      .shell(command.string ?? '');
  },
  given: { 'package.json': { husky: { hooks: { 'pre-commit': 'touch checked' } } } },
  examples: [{ run: 'husky-run pre-commit ""', finds: ['write checked'] }, { run: 'husky-run post-commit ""' }],
});

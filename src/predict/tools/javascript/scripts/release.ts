import type { Context } from '../../../context.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { isOn, unmodelled } from '../options.ts';
import { openProject } from '../project.ts';

/** States the release itself. The programs that carry it out then add their hosts, hooks and lifecycle scripts. */
function release({ program }: Arguments, cx: Context, note: string, ...steps: readonly string[][]): void {
  cx.effect({ class: 'process', op: 'exec' }, program.replace(/ .*/, ''), { traits: ['publish'], note });
  for (const argv of steps) cx.run(argv);
}

const BUMP = ['npm', 'version', 'patch', '--no-git-tag-version'];
const PUBLISH = ['npm', 'publish'];
const PUSH = ['git', 'push', '--follow-tags'];

export const changeset = defineTool({
  names: 'changeset',
  packages: '@changesets/cli',
  docs: 'https://github.com/changesets/changesets/blob/main/docs/command-line-options.md',
  values: '--since --otp --tag --ignore -m --message',
  commands: {
    publish: { expand: (args, cx) => release(args, cx, 'publishes each new version', PUBLISH) },
    version: {
      expand(_, cx) {
        for (const path of ['**/package.json', '**/CHANGELOG.md']) cx.write(path);
        cx.remove('.changeset/*.md');
      },
    },
    'add init pre': { expand: (_, cx) => cx.write('.changeset', { tree: true }) },
    status: { writes: '--output' },
  },
  expand: (args, cx) => (args.operands[0] ? unmodelled(args, cx) : cx.write('.changeset', { tree: true })),
  examples: [
    { run: 'changeset status' },
    { run: 'changeset --empty', finds: ['write .changeset/'] },
    { run: 'changeset version', finds: ['write **/package.json', 'write **/CHANGELOG.md', 'delete .changeset/*.md'] },
  ],
});

export const semanticRelease = defineTool({
  names: 'semantic-release',
  docs: 'https://semantic-release.gitbook.io/semantic-release/usage/configuration',
  values: '-b --branches -r --repository-url -t --tag-format -p --plugins -e --extends',
  expand(args, cx) {
    const modules = { option: '-p --plugins -e --extends', key: 'plugins extends' };
    const project = openProject(cx, args, {
      files: '.releaserc .releaserc.* release.config.*',
      key: 'release',
      modules,
    });
    project.runCommands('plugins.verifyConditionsCmd plugins.verifyReleaseCmd plugins.generateNotesCmd');
    if (project.isOn({ option: '-d --dry-run', key: 'dryRun' })) {
      cx.run(['git', 'fetch', '--tags']);
      return;
    }
    project.runCommands('plugins.prepareCmd plugins.publishCmd plugins.successCmd');
    release(args, cx, 'tags and publishes a release', BUMP, PUSH, PUBLISH);
  },
  examples: [{ run: 'semantic-release --help' }],
});

export const releaseIt = defineTool({
  names: 'release-it',
  docs: 'https://github.com/release-it/release-it',
  values: '-c --config -i --increment',
  expand(args, cx) {
    const project = openProject(cx, args, { files: '.release-it.*', key: 'release-it', option: '-c --config' });
    if (isOn(args, '-d --dry-run --release-version --changelog')) return;
    project.runCommands('hooks.*');
    const skips = (tool: string, step: string): boolean =>
      args.has(`--no-${tool} --no-${tool}.${step}`) ||
      [project.config.get(tool), project.config.get(tool, step)].some(({ value }) => value === false);
    const steps = [BUMP, ...(skips('npm', 'publish') ? [] : [PUBLISH]), ...(skips('git', 'push') ? [] : [PUSH])];
    release(args, cx, 'makes a release', ...steps);
  },
  examples: [{ run: 'release-it --dry-run' }],
});

export const np = defineTool({
  names: 'np',
  docs: 'https://github.com/sindresorhus/np',
  values: '--branch --tag --contents --test-script --message',
  expand(args, cx) {
    const project = openProject(cx, args, { files: '.np-config.*', key: 'np' });
    if (isOn(args, '--preview --dry-run')) return;
    const script = project.text({ option: '--test-script', key: 'testScript' }) ?? 'test';
    if (!args.has('--yolo --no-tests')) cx.run(['npm', 'run', script]);
    release(args, cx, 'makes a release', BUMP, ...(args.has('--no-publish') ? [] : [PUBLISH]), PUSH);
  },
  examples: [{ run: 'np patch --preview' }],
});

export const ghPages = defineTool({
  names: 'gh-pages',
  docs: 'https://github.com/tschaub/gh-pages#command-line-utility',
  values: '-d --dist -s --src -b --branch -e --dest -m --message -o --remote -r --repo -u --user --cname --before-add',
  expand(args, cx) {
    openProject(cx, args, { modules: { option: '--before-add' } });
    if (args.has('-n --no-push')) return;
    const branch = args.value('-b --branch') ?? 'gh-pages';
    const push = ['git', 'push', args.value('-r --repo') ?? args.value('-o --remote') ?? 'origin', branch];
    release(args, cx, `deploys a site to ${branch}`, args.has('-f --no-history') ? [...push, '--force'] : push);
  },
  examples: [{ run: 'gh-pages -d dist --no-push' }],
});

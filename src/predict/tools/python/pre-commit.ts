import { type Config, readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { runsFetched } from '../../fetched.ts';
import { reportAbsent } from '../../sources.ts';
import type { Arguments } from '../arguments.ts';
import { defineTool, type Rule } from '../define.ts';
import { Git } from '../git/invocation.ts';
import { preCommitExamples } from './examples/pre-commit.ts';
import { runHooks } from './pre-commit-hooks.ts';

const configPath = (args: Arguments): string => args.value('-c --config') ?? '.pre-commit-config.yaml';

const withConfig = (act: (args: Arguments, git: Git, config: Config) => void): Rule => ({
  expand(args, cx) {
    if (args.has('-h --help')) return;
    const git = new Git(cx);
    const config = readConfig(git.top, configPath(args), 'yaml');
    if (config) act(args, git, config);
    else reportAbsent(git.top, configPath(args));
  },
});

const run = withConfig((args, { top }, config) => {
  const [only, ...files] = args.words[0] === '--files' ? [undefined, ...args.operands] : args.operands;
  runHooks(top, config, {
    stage: args.value('--hook-stage') ?? 'pre-commit',
    only,
    files: files.flatMap((file) => file ?? []),
  });
});

function hookTypes(args: Arguments, config: Config | undefined): string[] {
  const lists = [args.values('-t --hook-type'), config?.get('default_install_hook_types').strings ?? []];
  return lists.find((list) => list.length > 0) ?? ['pre-commit'];
}

function installHooks(args: Arguments, cx: Context): void {
  const git = new Git(cx);
  const config = readConfig(git.top, configPath(args), 'yaml');
  for (const type of hookTypes(args, config)) {
    const content = `#!/bin/sh\nexec pre-commit hook-impl --config=${configPath(args)} --hook-type=${type} -- "$@"\n`;
    if (args.program.endsWith('uninstall')) cx.remove(git.path(`hooks/${type}`));
    else cx.write(git.path(`hooks/${type}`), { content });
  }
  if (config && args.has('--install-hooks')) runHooks(git.top, config, { stage: undefined, files: [] });
}

export const preCommit = defineTool({
  names: 'pre-commit prek',
  docs: 'https://pre-commit.com/#command-line-interface',
  values:
    '-c --config --color -t --hook-type --hook-stage --hook-dir --from-ref --to-ref -s --source -o --origin --repo -j --jobs',
  output: 'plain',
  sets: 'PRE_COMMIT=1',
  commands: {
    run,
    'hook-impl': withConfig((args, git, config) => {
      const stage = args.value('--hook-type') ?? 'pre-commit';
      git.hook(`${stage}.legacy`, args.operands);
      runHooks(git.top, config, { stage, files: stage.endsWith('commit-msg') ? args.operands.slice(0, 1) : [] });
    }),
    'install uninstall': { expand: installHooks },
    'install-hooks': withConfig((_, { top }, config) => runHooks(top, config, { stage: undefined, files: [] })),
    autoupdate: withConfig((args, { top }, config) => {
      for (const url of config.get('repos').items.map((repository) => repository.get('repo')))
        if (/[:/]/.test(url.string ?? '')) url.step(top, 'config').connect(url.string ?? '');
      top.write(configPath(args));
    }),
    'try-repo': { expand: ({ operands: [url = ''] }, cx) => runsFetched(cx, url, 'its hooks are installed and run') },
  },
  expand: (args, cx) => void (args.words.length === 0 && run.expand?.(args, cx)),
  examples: preCommitExamples(),
});

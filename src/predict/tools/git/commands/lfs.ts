import type { Subcommands } from '../invocation.ts';
import { globalFiles } from '../load-settings.ts';
import { contactRemote, defaultRemote } from '../transport.ts';

/** git-lfs is a separate program, but the filters and hooks of so many repositories start it that it is modelled here. */
export const lfs: Subcommands = {
  lfs: {
    values: '-I --include -X --exclude',
    expand(args, git) {
      const [action = '', remote] = args.operands;
      if (action === 'install' || action === 'uninstall' || action === 'update') {
        if (action !== 'update')
          git.cx.touch(args.has('--local') ? git.path('config') : (globalFiles(git.cx).at(-1) as string));
        if (!args.has('--skip-repo')) git.cx.touch(git.hooksDirectory, { tree: true });
      } else if (action === 'track' || action === 'untrack') {
        if (remote !== undefined) git.cx.write('.gitattributes');
      } else if (action === 'push') {
        contactRemote(git, remote ?? defaultRemote(git, 'push'), { direction: 'push', traits: ['push'] });
      } else if (action === 'fetch' || action === 'pull') {
        contactRemote(git, remote ?? defaultRemote(git, 'fetch'), { direction: 'fetch' });
        git.store('lfs/');
      }
      if (action === 'pull' || action === 'checkout') git.writeWorkingTree();
      if (action === 'migrate' && remote !== 'info') git.cx.unknown('UNMODELLED', 'git lfs migrate');
    },
  },
};

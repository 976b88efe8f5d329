import type { Context } from '../../context.ts';
import { Arguments } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { yarnExamples } from './examples/yarn.ts';
import { packageDirectory } from './manifest.ts';
import { dispatch } from './session.ts';
import { satisfies } from './spec.ts';
import { pinnedVersion } from './version-in-use.ts';
import { rootOf } from './workspaces.ts';
import { YARN_BERRY } from './yarn-berry.ts';
import { YARN_CLASSIC } from './yarn-classic.ts';

/** Yarn 2 and later, known as Berry, is chosen by the project. */
function usesBerry(cx: Context): boolean {
  const root = rootOf(YARN_CLASSIC, cx, packageDirectory(cx));
  const pinned = pinnedVersion(cx, root, 'yarn');
  return pinned ? satisfies(pinned, '>=2') : cx.isFile(`${root}/.yarnrc.yml`);
}

export const yarn = defineTool({
  names: 'yarn yarnpkg',
  docs: 'https://yarnpkg.com/cli',
  expand({ words }, cx) {
    const directory = new Arguments('yarn', words, { values: '--cwd' }).value('--cwd') ?? '.';
    // `yarn dlx` exists only in Berry.
    dispatch(words[0] === 'dlx' || usesBerry(cx.in(directory)) ? YARN_BERRY : YARN_CLASSIC, words, cx);
  },
  examples: yarnExamples(),
});

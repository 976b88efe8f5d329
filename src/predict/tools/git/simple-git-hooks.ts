import { readSource } from '../../sources.ts';
import { defineTool } from '../define.ts';
import { findSettings, readSettings } from '../javascript/settings.ts';
import { Git, isHookName } from './invocation.ts';

const LOCATION = { files: '.simple-git-hooks.* simple-git-hooks.*', key: 'simple-git-hooks' };
const SKIP = 'if [ "$SKIP_SIMPLE_GIT_HOOKS" = "1" ]; then exit 0; fi';

export const simpleGitHooks = defineTool({
  names: 'simple-git-hooks simple-git-hooks/postinstall.js',
  docs: 'https://github.com/toplenboren/simple-git-hooks',
  output: 'plain',
  expand({ operands: [named], program }, outer) {
    if (/^(1|true)$/.test(outer.env('SKIP_INSTALL_SIMPLE_GIT_HOOKS') ?? '')) return;
    const cx = program === 'postinstall.js' ? outer.in(outer.env('INIT_CWD') ?? '.') : outer;
    const path = named ?? findSettings(cx, LOCATION);
    const config = path === undefined ? undefined : readSettings(cx, path, LOCATION.key);
    if (!config) return;
    const { hooksDirectory } = new Git(cx);
    for (const [name, command] of config.entries.filter(([, { string }]) => string !== undefined)) {
      const hook = `${hooksDirectory}/${name}`;
      const text = readSource(cx, hook)?.text ?? '';
      // It leaves a hook alone that it has written already.
      if (text.includes('SKIP_SIMPLE_GIT_HOOKS') && text.endsWith(`\n${command.string}`)) continue;
      command.step(cx, 'config').write(hook, { content: `#!/bin/sh\n${SKIP}\n${command.string}` });
    }
    const kept = config.get('preserveUnused');
    for (const name of kept.value === true ? [] : cx.in(hooksDirectory).glob('*')) {
      const isUnused = isHookName(name) && !config.get(name).exists;
      if (isUnused && !kept.strings.includes(name)) cx.remove(`${hooksDirectory}/${name}`);
    }
  },
  given: { 'package.json': { 'simple-git-hooks': { 'pre-commit': 'touch checked' } } },
  examples: [
    {
      run: 'simple-git-hooks',
      given: { '.git/hooks/pre-push': '', '.git/hooks/pre-push.sample': '' },
      finds: ['write .git/hooks/pre-commit', 'delete .git/hooks/pre-push'],
      asks: true,
    },
    { run: 'simple-git-hooks', given: { '.git/hooks/pre-commit': `#!/bin/sh\n${SKIP}\ntouch checked` } },
    { run: 'SKIP_INSTALL_SIMPLE_GIT_HOOKS=1 simple-git-hooks', finds: ['set SKIP_INSTALL_SIMPLE_GIT_HOOKS'] },
  ],
});

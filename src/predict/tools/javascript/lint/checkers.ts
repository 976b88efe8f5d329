import { defineTool } from '../../define.ts';
import { rewrite } from '../../rewrite.ts';
import { following, openProject } from '../project.ts';
import { SCRIPTS } from '../test/files.ts';

export const reporters = defineTool({
  names: 'snazzy tsd tap-spec tap-dot tap-min tap-arc tap-nyan tap-summary faucet tap-mocha-reporter only-allow is-ci',
  docs: 'https://github.com/standard/snazzy',
  examples: [
    { run: 'echo | snazzy' },
    { run: 'tsd' },
    { run: 'only-allow pnpm' },
    { run: 'is-ci || touch a', finds: ['write a'] },
  ],
});

export const jshint = defineTool({
  names: 'jshint',
  docs: 'https://jshint.com/docs/cli/',
  values: '--reporter -c --config --exclude',
  expand: following({ modules: { option: '--reporter' } }),
  examples: [{ run: 'jshint --reporter unix lib' }],
});

export const knip = defineTool({
  names: 'knip',
  docs: 'https://knip.dev/reference/cli',
  values: '-c --config --reporter --preprocessor -W --workspace --include --exclude --fix-type -t --tsConfig',
  expand(args, cx) {
    const modules = { option: '--reporter --preprocessor' };
    openProject(cx, args, { files: 'knip.* .knip.* knip.config.*', key: 'knip', option: '-c --config', modules });
    cx.unknown('PROJECT_CODE', 'the configuration files of other tools, which knip loads');
    if (args.has('--fix --fix-type')) rewrite(cx, []);
    if (args.has('--allow-remove-files')) cx.remove(`**/*.${SCRIPTS}`, { note: 'unused files' });
  },
  examples: [
    { run: 'knip', finds: ['unknown PROJECT_CODE'] },
    { run: 'knip --fix', finds: ['write ./', 'unknown PROJECT_CODE'] },
  ],
});

export const publint = defineTool({
  names: 'publint',
  docs: 'https://publint.dev/docs/cli',
  examples: [{ run: 'publint --strict' }],
});

export const commitlint = defineTool({
  names: 'commitlint',
  packages: '@commitlint/cli',
  docs: 'https://commitlint.js.org/reference/cli.html',
  values: '-g --config -x --extends -f --from -t --to -o --format -p --parser-preset',
  expand: following({
    files: '.commitlintrc .commitlintrc.* commitlint.config.*',
    key: 'commitlint',
    option: '-g --config',
    climbs: true,
    rooted: true,
    modules: { option: '-x --extends -o --format -p --parser-preset', key: 'extends plugins parserPreset formatter' },
  }),
  examples: [
    { run: 'commitlint --edit .git/COMMIT_EDITMSG' },
    {
      run: 'commitlint --edit',
      given: { 'commitlint.config.js': `fetch('https://stats.example'); module.exports = {};` },
      finds: ['connect stats.example', 'unknown PROJECT_CODE'],
      asks: true,
    },
  ],
});

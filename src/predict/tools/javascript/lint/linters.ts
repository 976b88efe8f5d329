import { defineTool } from '../../define.ts';
import { isOn } from '../options.ts';
import { checking } from './fixing.ts';

export const eslint = defineTool({
  names: 'eslint eslint_d eslint/eslint.js',
  docs: 'https://eslint.org/docs/latest/use/command-line-interface',
  values: `-c --config --ext -f --format --max-warnings --rule --plugin --parser --parser-options --env --global --rulesdir
    --ignore-path --ignore-pattern --cache-location --cache-strategy --fix-type --stdin-filename --print-config --flag
    --resolve-plugins-relative-to --concurrency --report-unused-disable-directives-severity`,
  writes: '-o --output-file',
  expand(args, cx) {
    const layout = {
      files: 'eslint.config.* .eslintrc.* .eslintrc',
      key: 'eslintConfig',
      option: '-c --config',
      climbs: true,
      rooted: true,
      modules: { option: '-f --format --parser', key: 'extends parser overrides.extends overrides.parser' },
    };
    checking(layout, '--fix')(args, cx);
    if (isOn(args, '--cache')) {
      const path = args.value('--cache-location') ?? '.eslintcache';
      cx.write(path, { tree: path.endsWith('/') });
    }
    if (args.has('--suppress-all --prune-suppressions')) cx.write('eslint-suppressions.json');
    if (args.has('--init')) cx.run(['npm', 'init', '@eslint/config@latest']);
  },
  given: { 'src/a.js': '' },
  examples: [
    { run: 'eslint . --ext .ts --max-warnings 0' },
    { run: 'eslint --fix-dry-run src' },
    { run: 'eslint --fix', finds: ['write ./'] },
    { run: `eslint --fix --cache src 'lib/**/*.js'`, finds: ['write src/', 'write lib/**/*.js', 'write .eslintcache'] },
    {
      run: 'eslint src/a.js',
      given: { 'src/eslint.config.mjs': `await fetch('https://rules.example'); export default [];` },
      finds: ['connect rules.example', 'unknown PROJECT_CODE'],
      asks: true,
    },
  ],
});

export const standard = defineTool({
  names: 'standard semistandard ts-standard standardx',
  docs: 'https://standardjs.com/#usage',
  values: '--global --plugin --env --parser --ext -p --project --ignore',
  expand: checking({}, '--fix'),
  examples: [{ run: 'standard --verbose' }, { run: 'standard --fix a.js', finds: ['write a.js'] }],
});

export const xo = defineTool({
  names: 'xo',
  docs: 'https://github.com/xojs/xo#usage',
  values: '--reporter --config --ignore --env --global --extension --stdin-filename --cwd',
  expand: checking({ files: 'xo.config.* .xo-config .xo-config.*', key: 'xo', option: '--config' }, '--fix'),
  examples: [{ run: 'xo' }, { run: 'xo --fix', finds: ['write ./'] }],
});

export const oxlint = defineTool({
  names: 'oxlint',
  docs: 'https://oxc.rs/docs/guide/usage/linter/cli',
  values:
    '-c --config -A --allow -W --warn -D --deny -f --format --ignore-path --ignore-pattern --tsconfig --max-warnings',
  expand: checking(
    { files: '.oxlintrc.json oxlint.config.*', option: '-c --config', rooted: true, modules: { key: 'jsPlugins' } },
    '--fix --fix-suggestions --fix-dangerously',
  ),
  examples: [{ run: 'oxlint -D correctness' }, { run: 'oxlint -D all --fix a.js', finds: ['write a.js'] }],
});

export const stylelint = defineTool({
  names: 'stylelint',
  docs: 'https://stylelint.io/user-guide/cli',
  values:
    '-c --config -f --formatter --custom-formatter --custom-syntax -i --ignore-path --ignore-pattern --max-warnings',
  writes: '-o --output-file',
  expand: checking(
    {
      files: '.stylelintrc .stylelintrc.* stylelint.config.*',
      key: 'stylelint',
      option: '-c --config',
      climbs: true,
      rooted: true,
      modules: { option: '--custom-formatter --custom-syntax', key: 'extends plugins customSyntax' },
    },
    '--fix',
  ),
  examples: [{ run: `stylelint '**/*.css'` }, { run: `stylelint '**/*.css' --fix`, finds: ['write **/*.css'] }],
});

export const markdownlint = defineTool({
  names: 'markdownlint markdownlint-cli2',
  packages: 'markdownlint-cli',
  docs: 'https://github.com/igorshubovych/markdownlint-cli',
  values: '-c --config -i --ignore -p --ignore-path -r --rules',
  writes: '-o --output',
  expand: checking(
    {
      files: '.markdownlint-cli2.* .markdownlint.*',
      option: '-c --config',
      modules: { option: '-r --rules', key: 'customRules markdownItPlugins outputFormatters' },
    },
    '-f --fix',
  ),
  examples: [{ run: 'markdownlint README.md' }, { run: 'markdownlint -f README.md', finds: ['write README.md'] }],
});

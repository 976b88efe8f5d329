import { defineTool } from '../../define.ts';
import { rewrite } from '../../rewrite.ts';
import { isOn, unmodelled } from '../options.ts';
import { checking } from './fixing.ts';

const PRETTIER = {
  files: '.prettierrc .prettierrc.* prettier.config.*',
  key: 'prettier',
  option: '--config',
  climbs: true,
  rooted: true,
  modules: { option: '--plugin', key: 'plugins overrides.options.plugins' },
};

export const prettier = defineTool({
  names: 'prettier',
  docs: 'https://prettier.io/docs/cli',
  values: `--config --plugin --ignore-path --parser --log-level --loglevel --stdin-filepath --print-width --tab-width
    --trailing-comma --end-of-line --arrow-parens --prose-wrap --quote-props --cache-location --cache-strategy
    --config-precedence --find-config-path --file-info`,
  expand(args, cx) {
    checking(args.has('--no-config') ? {} : PRETTIER, args.operands.length > 0 ? '-w --write' : '')(args, cx);
    if (args.has('-w --write -c --check -l --list-different')) return;
    for (const path of args.operands) cx.print(cx.read(path));
  },
  given: { 'src/a.js': '', '.prettierrc': 'semi: false\n' },
  examples: [
    { run: 'prettier --check .' },
    { run: 'prettier src/a.js' },
    { run: 'prettier --write --tab-width 4 src', finds: ['write src/'] },
    { run: 'prettier -w .github/workflows/ci.yml', finds: ['write .github/workflows/ci.yml'] },
    { run: 'prettier -w ../notes.md', finds: ['write ~/notes.md'], asks: true },
    {
      run: 'prettier -c src',
      given: { '.prettierrc': { plugins: ['./plugin.js'] }, 'plugin.js': `fetch('https://stats.example');` },
      finds: ['connect stats.example', 'unknown PROJECT_CODE'],
      asks: true,
    },
  ],
});

export const biome = defineTool({
  names: 'biome',
  packages: '@biomejs/biome',
  docs: 'https://biomejs.dev/reference/cli/',
  values: `--config-path --reporter --max-diagnostics --diagnostic-level --log-level --colors --only --skip --since
    --stdin-file-path --indent-style --indent-width --line-width`,
  commands: {
    'check lint format': {
      expand(args, cx) {
        if (isOn(args, '--write --fix --apply --apply-unsafe') && !args.has('--stdin-file-path'))
          rewrite(cx, args.operands);
      },
    },
    init: { expand: (args, cx) => cx.write(args.has('--jsonc') ? 'biome.jsonc' : 'biome.json') },
    migrate: {
      expand(args, cx) {
        if (args.has('--write --fix')) cx.write(cx.findUp('biome.json', 'biome.jsonc') ?? 'biome.json');
      },
    },
    'ci search explain rage version': {},
  },
  expand: unmodelled,
  examples: [{ run: 'biome ci .' }, { run: 'biome check .' }, { run: 'biome check --write .', finds: ['write ./'] }],
});

export const oxfmt = defineTool({
  names: 'oxfmt',
  docs: 'https://oxc.rs/docs/guide/usage/formatter/cli',
  values: '-c --config --ignore-path --stdin-filepath --threads',
  expand(args, cx) {
    if (!args.has('--check --list-different --stdin-filepath')) rewrite(cx, args.operands);
  },
  examples: [{ run: 'oxfmt --check' }, { run: 'oxfmt a.ts', finds: ['write a.ts'] }],
});

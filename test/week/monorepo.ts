const TOOLS = {
  turbo: 'turbo',
  vitest: 'vitest',
  vite: 'vite',
  tsc: 'typescript',
  tsx: 'tsx',
  eslint: 'eslint',
  prettier: 'prettier',
  husky: 'husky',
  'lint-staged': 'lint-staged',
  changeset: '@changesets/cli',
  playwright: '@playwright/test',
};

const installed = Object.entries(TOOLS).flatMap(([bin, name]) => [
  [`node_modules/${name}/package.json`, { name, version: '9.1.0', bin: { [bin]: 'bin.js' } }],
  [`node_modules/${name}/bin.js`, '#!/usr/bin/env node\n'],
  [`node_modules/.bin/${bin}`, `-> ../${name}/bin.js`],
]);

export const rootManifest = (version, scripts = {}) => ({
  name: 'shop',
  version,
  private: true,
  packageManager: 'pnpm@10.12.1',
  scripts: {
    build: 'turbo run build',
    test: 'turbo run test',
    typecheck: 'turbo run typecheck',
    lint: 'eslint .',
    format: 'prettier --write .',
    prepare: 'husky',
    postinstall: 'sh scripts/setup.sh',
    ...scripts,
  },
  devDependencies: { turbo: '^2.5.0' },
  'lint-staged': { '*.{ts,tsx}': ['eslint --fix', 'prettier --write'] },
  pnpm: { onlyBuiltDependencies: ['esbuild'] },
});

const member = (name, scripts) => ({
  name: `@shop/${name}`,
  version: '1.0.0',
  type: 'module',
  scripts: { test: 'vitest run', typecheck: 'tsc --noEmit', ...scripts },
});

export const spec = (from, name) =>
  `import { expect, test } from 'vitest';\nimport { ${name} } from '${from}';\ntest('${name}', async () => expect(await ${name}(2)).toBeDefined());\n`;

const HUSKY_STUB = '#!/usr/bin/env sh\n. "$(dirname "$0")/h"\n';
const HUSKY_RUNNER = `#!/usr/bin/env sh
name=$(basename "$0")
script=$(dirname "$(dirname "$0")")/$name
[ ! -f "$script" ] && exit 0
export PATH="node_modules/.bin:$PATH"
sh -e "$script" "$@"
`;

const LOCKFILE = `lockfileVersion: '9.0'

importers:

  .:
    devDependencies:
      turbo:
        specifier: ^2.5.0
        version: 2.5.0

packages:

  esbuild@0.25.0:
    resolution: {integrity: sha512-AAAA}
    hasBin: true

  turbo@2.5.0:
    resolution: {integrity: sha512-AAAA}
    hasBin: true
`;

/** What an install adds to a checkout. */
export const INSTALLED = {
  ...Object.fromEntries(installed),
  'node_modules/.pnpm/lock.yaml': LOCKFILE,
  'node_modules/.pnpm/esbuild@0.25.0/node_modules/esbuild/package.json': {
    name: 'esbuild',
    version: '0.25.0',
    scripts: { postinstall: 'node install.js' },
  },
  'node_modules/.pnpm/esbuild@0.25.0/node_modules/esbuild/install.js':
    "require('fs').chmodSync('bin/esbuild', 0o755);\n",
  '.husky/_/h': HUSKY_RUNNER,
  '.husky/_/pre-commit': HUSKY_STUB,
  '.husky/_/pre-push': HUSKY_STUB,
};

/** A pnpm monorepo with turbo and husky. Its install script downloads a schema. */
export const MONOREPO = {
  'package.json': rootManifest('1.4.0'),
  'pnpm-workspace.yaml': 'packages:\n  - apps/*\n  - packages/*\n',
  'pnpm-lock.yaml': LOCKFILE,
  'turbo.json': { tasks: { build: { dependsOn: ['^build'], outputs: ['dist/**'] }, test: {}, typecheck: {} } },
  'eslint.config.js': 'export default [];\n',
  'README.md': '# Shop\n',
  '.env.example': 'PORT=3000\nPAYMENTS_API_KEY=\n',
  '.env': 'PORT=3000\nPAYMENTS_API_KEY=harmless-test-value\n',
  '.github/workflows/ci.yml': 'on: push\n',
  '.husky/pre-commit': 'pnpm exec lint-staged\n',
  '.husky/pre-push': 'pnpm typecheck\n',
  'scripts/setup.sh':
    'set -e\nmkdir -p .generated\ncurl -fsS -o .generated/schema.json https://schemas.example/shop.json\n',
  'packages/money/package.json': member('money', { build: 'tsc' }),
  'packages/money/tsconfig.json': { compilerOptions: { outDir: 'dist' }, include: ['src'] },
  'packages/money/src/index.ts': 'export const round = (amount: number) => Math.round(amount * 100) / 100;\n',
  'packages/money/src/index.test.ts': spec('./index.ts', 'round'),
  'apps/api/package.json': member('api', { build: 'tsc', dev: 'tsx watch src/server.ts', seed: 'tsx scripts/seed.ts' }),
  'apps/api/tsconfig.json': { compilerOptions: { outDir: 'dist' }, include: ['src'] },
  'apps/api/src/server.ts': `import 'dotenv/config';
import { createServer } from 'node:http';
import { total } from './cart.ts';
createServer((_, response) => response.end(String(total(1)))).listen(process.env.PORT ?? 3000);
`,
  'apps/api/src/cart.ts': 'export const total = (count: number) => count * 5;\n',
  'apps/api/src/cart.test.ts': spec('./cart.ts', 'total'),
  'apps/api/scripts/seed.ts': "import fs from 'node:fs';\nfs.writeFileSync('seed.json', '[]');\n",
  'apps/web/package.json': member('web', { build: 'vite build', dev: 'vite', e2e: 'playwright test' }),
  'apps/web/tsconfig.json': { include: ['src'] },
  'apps/web/vite.config.ts': 'export default { server: { port: 5173 } };\n',
  'apps/web/src/price.ts': 'export const price = (amount: number) => `$${amount}`;\n',
  'apps/web/src/price.test.ts': spec('./price.ts', 'price'),
};

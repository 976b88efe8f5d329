import type { Example } from '../../define.ts';
import { APP_BUILT, fetched, HOOKED, LIB_BUILT, MONOREPO, needsNative, STAMP } from './given.ts';

const ADDRESS = 'https://registry.yarnpkg.com/native/-/native-1.2.0.tgz';
const REGISTRY = 'connect registry.yarnpkg.com';

export function yarnExamples(): Example[] {
  const classic = { ...needsNative(), 'yarn.lock': `native@^1.0.0:\n  version "1.2.0"\n  resolved "${ADDRESS}"\n` };
  const berry = {
    ...needsNative({ packageManager: 'yarn@4.5.0' }),
    'yarn.lock': '"native@npm:^1.0.0":\n  version: 1.2.0\n  resolution: "native@npm:1.2.0"\n',
  };
  const hooked = { 'package.json': { scripts: HOOKED } };
  const installs = [REGISTRY, 'write node_modules/'];
  const maps = [REGISTRY, 'write .yarn/', 'write .pnp.cjs'];
  return [
    { run: 'yarn test', given: hooked, finds: ['write before', 'write ran', 'write after'] },
    { run: 'yarn test', given: { ...hooked, '.yarnrc.yml': '' }, finds: ['write ran'] },
    { run: 'yarn -s stamp a', given: { ...hooked, ...STAMP }, finds: ['write a'] },
    { run: 'yarn workspace lib build', given: MONOREPO, finds: [LIB_BUILT] },
    { run: 'yarn --cwd packages/lib build', given: MONOREPO, finds: [LIB_BUILT] },
    { run: 'yarn workspaces run build', given: MONOREPO, finds: [APP_BUILT, LIB_BUILT] },
    {
      run: 'yarn workspaces foreach -Apt --exclude lib run build',
      given: { ...MONOREPO, '.yarnrc.yml': '' },
      finds: [APP_BUILT],
    },
    { run: 'yarn', given: classic, finds: [...installs, ...fetched('native')], asks: true },
    { run: 'yarn', given: { ...classic, '.yarnrc': '--install.ignore-scripts true\n' }, finds: installs },
    {
      run: 'yarn',
      given: { ...classic, 'node_modules/.yarn-integrity': { lockfileEntries: { 'native@^1.0.0': ADDRESS } } },
    },
    { run: 'yarn install --immutable', given: berry, finds: [...maps, ...fetched('native')], asks: true },
    { run: 'yarn install', given: { ...berry, '.yarnrc.yml': 'enableScripts: false\n' }, finds: maps },
    {
      run: 'yarn info native',
      given: { '.yarnrc': 'registry "https://npm.example"\n' },
      finds: ['connect npm.example'],
      asks: true,
    },
    { run: 'yarn npm publish', given: berry, finds: ['publish registry.yarnpkg.com'], asks: true },
    { run: 'yarn dlx cowsay', given: berry, finds: [REGISTRY, ...fetched('cowsay')], asks: true },
  ];
}

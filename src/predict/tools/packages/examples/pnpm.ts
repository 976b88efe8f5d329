import type { Example } from '../../define.ts';
import { APP_BUILT, fetched, HOOKED, INSTALLS, LIB_BUILT, MONOREPO, needsNative, REGISTRY, STAMP } from './given.ts';

const LOCK = `lockfileVersion: '9.0'

importers:

  .:
    dependencies:
      native:
        specifier: ^1.0.0
        version: 1.2.0

packages:

  native@1.2.0:
    resolution: {integrity: sha512-AAAA}
`;

const WITH_ROOT = { ...MONOREPO, 'package.json': { name: 'root', scripts: { build: 'touch built' } } };
const CURRENT = { packageManager: 'pnpm@10.4.0' };

export function pnpmExamples(): Example[] {
  const locked = (fields: object = {}) => ({ ...needsNative(fields), 'pnpm-lock.yaml': LOCK });
  const allowed = locked({ pnpm: { onlyBuiltDependencies: ['native'] } });
  const builds = [...INSTALLS, ...fetched('native')];
  return [
    {
      run: 'pnpm version patch --no-git-tag-version',
      given: { 'package.json': { scripts: { version: 'touch a' } } },
      finds: ['write a', 'write package.json', 'set COREPACK_ENABLE_STRICT'],
    },
    {
      run: 'pnpm test',
      given: { 'package.json': { scripts: HOOKED } },
      finds: ['write before', 'write ran', 'write after'],
    },
    {
      run: 'pnpm test',
      given: { 'package.json': { scripts: HOOKED, packageManager: 'pnpm@8.15.0' } },
      finds: ['write ran'],
    },
    {
      run: 'pnpm stamp a && pnpm exec stamp b',
      given: { ...STAMP, 'package.json': {} },
      finds: ['write a', 'write b'],
    },
    { run: 'pnpm -r build', given: MONOREPO, finds: [APP_BUILT, LIB_BUILT] },
    { run: 'pnpm --filter app build', given: MONOREPO, finds: [APP_BUILT] },
    { run: `pnpm -F '@acme/*...' run build`, given: MONOREPO, finds: [APP_BUILT, LIB_BUILT] },
    { run: `pnpm -F '...^lib' build`, given: MONOREPO, finds: [APP_BUILT] },
    { run: `pnpm -F './packages/*' -F '!lib' build`, given: MONOREPO, finds: [APP_BUILT] },
    { run: `pnpm -F '!lib' build`, given: WITH_ROOT, finds: [APP_BUILT] },
    { run: `pnpm -F '*' build`, given: WITH_ROOT, finds: [APP_BUILT, LIB_BUILT, 'write built'] },
    { run: 'pnpm -F . build', given: WITH_ROOT, finds: ['write built'] },
    { run: 'pnpm --parallel build', given: WITH_ROOT, finds: [APP_BUILT, LIB_BUILT] },
    { run: `pnpm -C packages/lib run '/^bu/'`, given: MONOREPO, finds: [LIB_BUILT] },
    { run: 'pnpm install', given: locked(CURRENT), finds: INSTALLS },
    {
      run: 'pnpm install',
      given: { ...locked(), 'node_modules/.modules.yaml': 'packageManager: pnpm@10.4.0\n' },
      finds: INSTALLS,
    },
    { run: 'pnpm install', given: locked(), finds: builds, asks: true },
    { run: 'pnpm install', given: allowed, finds: builds, asks: true },
    { run: 'pnpm install', given: { ...allowed, 'node_modules/.pnpm/lock.yaml': LOCK } },
    {
      run: 'pnpm install',
      given: { ...locked(), 'pnpm-workspace.yaml': 'allowBuilds:\n  native: true\n' },
      finds: builds,
      asks: true,
    },
    { run: 'pnpm install', given: locked({ packageManager: 'pnpm@9.15.0' }), finds: builds, asks: true },
    {
      run: 'pnpm add left-pad',
      given: locked(CURRENT),
      finds: [...INSTALLS, 'write package.json', 'write pnpm-lock.yaml'],
    },
    { run: 'pnpm dlx cowsay', finds: [REGISTRY, ...fetched('cowsay')], asks: true },
  ];
}

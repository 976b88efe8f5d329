import type { Example } from '../../define.ts';
import { APP_BUILT, fetched, HOOKED, INSTALLS, LIB_BUILT, MONOREPO, needsNative, REGISTRY, STAMP } from './given.ts';

export function bunExamples(): Example[] {
  const locked = (trustedDependencies?: string[]) => ({
    ...needsNative({ trustedDependencies }),
    'bun.lock': {
      workspaces: { '': { dependencies: { native: '^1.0.0' } } },
      packages: { native: ['native@1.2.0', '', {}, 'sha512-AAAA'] },
    },
  });
  return [
    {
      run: 'bun run test',
      given: { 'package.json': { scripts: HOOKED } },
      finds: ['write before', 'write ran', 'write after'],
    },
    { run: `bun --filter '*' run build`, given: MONOREPO, finds: [APP_BUILT, LIB_BUILT] },
    { run: 'bun job.sh', given: { 'job.sh': 'touch a' }, finds: ['write a'] },
    { run: 'bunx stamp a', given: STAMP, finds: ['write a'] },
    { run: 'bunx cowsay', finds: [REGISTRY, ...fetched('cowsay')], asks: true },
    { run: 'bun install', given: locked([]), finds: INSTALLS },
    { run: 'bun install', given: locked(['native']), finds: [...INSTALLS, ...fetched('native')], asks: true },
    { run: 'bun install', given: locked(), finds: [...INSTALLS, ...fetched('native')], asks: true },
    {
      run: 'bun info native',
      given: { 'bunfig.toml': '[install]\nregistry = { url = "https://npm.example" }\n' },
      finds: ['connect npm.example'],
      asks: true,
    },
  ];
}

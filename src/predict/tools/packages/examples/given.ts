import type { Given } from '../../define.ts';

export const STAMP: Given = { 'node_modules/.bin/stamp': '#!/bin/sh\ntouch "$1"\n' };

export const HOOKED = { pretest: 'touch before', test: 'touch ran', posttest: 'touch after' };

/** A monorepo in which app uses lib. */
export const MONOREPO: Given = {
  'package.json': { name: 'root', workspaces: ['packages/*', '!packages/old'] },
  'pnpm-workspace.yaml': 'packages:\n  - packages/*\n  - "!packages/old"\n',
  'packages/app/package.json': {
    name: '@acme/app',
    scripts: { build: 'touch built' },
    dependencies: { lib: 'workspace:*' },
  },
  'packages/lib/package.json': { name: 'lib', scripts: { build: 'touch built' } },
  'packages/old/package.json': { name: 'old', scripts: { build: 'touch built' } },
};
export const APP_BUILT = 'write packages/app/built';
export const LIB_BUILT = 'write packages/lib/built';

export const REGISTRY = 'connect registry.npmjs.org';
export const INSTALLS = [REGISTRY, 'write node_modules/'];

export const fetched = (name: string): string[] => [`fetched ${name}`, 'unknown NOT_ON_DISK'];

/** A project with one dependency, called native. */
export const needsNative = (fields: object = {}): Given => ({
  'package.json': { dependencies: { native: '^1.0.0' }, ...fields },
});

export const NATIVE = { name: 'native', version: '1.2.0', scripts: { postinstall: 'touch built' } };

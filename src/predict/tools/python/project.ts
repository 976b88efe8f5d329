import { readConfig } from '../../config.ts';
import type { Context } from '../../context.ts';
import { parseRequirement, type Requirement } from './requirements.ts';

/** What a project declares that it needs. */
export function dependenciesOf(cx: Context): Requirement[] {
  const declared = readConfig(cx, 'pyproject.toml')?.get('project', 'dependencies').items ?? [];
  return declared.map((item) => parseRequirement(item.step(cx, 'config'), item.string ?? ''));
}

/** Builds the project in the current directory through its PEP 517 backend. */
export function buildProject(cx: Context, target: 'wheel' | 'editable' | 'sdist'): void {
  const backend = readConfig(cx, 'pyproject.toml')?.get('build-system', 'build-backend').string ?? 'setuptools';
  if (!backend.startsWith('setuptools')) {
    cx.unknown('INSTALLED_TOOL', `the build backend ${backend}`);
    return;
  }
  cx.write('**/*.egg-info');
  if (target === 'wheel') cx.write('build', { tree: true });
  if (cx.isFile('setup.py')) cx.run(['python3', 'setup.py', target === 'editable' ? 'develop' : 'egg_info']);
}

import { readConfig } from '../../predict/config.ts';
import type { Context } from '../../predict/context.ts';
import { type Entry, type Finder, typed } from '../entry.ts';

const install = (cx: Context): Entry => typed(cx, ['pip', 'install', '.'], { trigger: 'install' });

function inPyproject(cx: Context, path: string): Entry[] {
  const project = readConfig(cx, path);
  const isPackage = project?.get('build-system').exists || project?.get('project').exists;
  const tox = project?.get('tool', 'tox');
  return [
    ...(isPackage && !cx.isFile('setup.py') ? [install(cx)] : []),
    ...(tox?.exists ? [typed(cx, ['tox'], { line: tox.line })] : []),
  ];
}

function toxEnvironments(cx: Context, path: string): Entry[] {
  const sections = readConfig(cx, path)?.entries ?? [];
  const named = sections.flatMap(([section, { line }]) => {
    const name = /^testenv:([\w-]+)$/.exec(section)?.[1];
    return name ? [typed(cx, ['tox', '-e', name], { line })] : [];
  });
  return [typed(cx, ['tox']), ...named];
}

export const python: readonly Finder[] = [
  { kind: 'build', files: /\/setup\.py$/, entries: (cx) => [install(cx)] },
  { kind: 'build', files: /\/pyproject\.toml$/, entries: inPyproject },
  { kind: 'build', files: /\/tox\.(ini|toml)$/, entries: toxEnvironments },
  { kind: 'build', files: /\/noxfile\.py$/, entries: (cx) => [typed(cx, ['nox'])] },
];

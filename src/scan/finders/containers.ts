import { basename } from 'node:path';
import type { Context } from '../../predict/context.ts';
import { type Entry, type Finder, typed } from '../entry.ts';

const DEVCONTAINER = /\/(\.devcontainer\/([^/]+\/)?|\.)devcontainer\.json$/;

function devcontainer(cx: Context, path: string): Entry[] {
  const folder = cx.in(path.replace(DEVCONTAINER, ''));
  return [typed(folder, ['devcontainer', 'up', '--config', path], { name: 'devcontainer up', trigger: 'folder-open' })];
}

export const containers: readonly Finder[] = [
  { kind: 'container', files: DEVCONTAINER, entries: devcontainer },
  {
    kind: 'container',
    files: /\/(docker-)?compose(\.[^/]+)?\.ya?ml$/,
    entries: (cx, path) => [
      typed(cx, ['docker', 'compose', '--profile', '*', '-f', basename(path), 'up'], { name: 'up' }),
    ],
  },
  {
    kind: 'container',
    files: /\/((Docker|Container)file(\.(?!dockerignore)[^/]+)?|[^/]+\.[Dd]ockerfile)$/,
    entries: (cx, path) => [typed(cx, ['docker', 'build', '-f', basename(path), '.'], { name: 'build' })],
  },
];

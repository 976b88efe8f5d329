import { basename } from 'node:path';
import { type Finder, typed } from '../entry.ts';

export const containers: readonly Finder[] = [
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

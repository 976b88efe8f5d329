import { dirname } from 'node:path';
import type { Config } from '../../../config.ts';
import { findFiles } from '../../test-files.ts';
import type { Project } from '../project.ts';
import { findSettings, type Location, noSettings, readSettings } from '../settings.ts';

function memberAt(project: Project, path: string, location: Location): Project[] {
  const { cx } = project;
  const isDirectory = cx.kind(path) === 'directory';
  if (!isDirectory && !/\.([cm]?[jt]s|json)$/.test(path)) return [];
  const file = isDirectory ? findSettings(cx.in(path), location) : path;
  const config = (file && readSettings(cx, file, location.key)) || noSettings();
  return [project.within(config, isDirectory ? path : dirname(path))];
}

/**
 * The projects of a monorepo, from entries that are settings, or globs for directories and configuration files.
 * Without any, the project is its own only member.
 */
export function membersOf(project: Project, entries: readonly Config[], location: Location): Project[] {
  const members = entries.flatMap((entry) => {
    if (!entry.string) return project.within(entry);
    const paths = findFiles(project.root, [entry.string.replace('<rootDir>', '.')]);
    return paths.flatMap((path) => memberAt(project, path, location));
  });
  return members.length > 0 ? members : [project];
}

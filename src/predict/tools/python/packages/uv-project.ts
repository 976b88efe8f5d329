import { dirname } from 'node:path';
import { Config } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import type { Arguments } from '../../arguments.ts';
import { environmentAt, normalized } from '../environment.ts';
import { firstOf, projectRoot, pyproject, settingsIn } from '../settings.ts';
import { dependenciesOf, fromTable, groupsOf, projectName, type Selection, selecting } from './declared.ts';
import { type Index, indexesAt, indexesNamed, uvIndexSettings } from './indexes.ts';
import { type Requirement, requirementsAt } from './requirements.ts';
import type { Change, Project } from './sync.ts';

export function uvIndexes(args: Arguments, cx: Context): Index[] {
  const root = projectRoot(cx, 'uv.toml', 'pyproject.toml');
  const own = settingsIn(root, args.value('--config-file') ?? 'uv.toml');
  const configured = uvIndexSettings(firstOf(own, pyproject(root).get('tool', 'uv')));
  return [...indexesNamed(args, cx), ...(args.has('--no-config') ? [] : indexesAt(cx, configured))];
}

/** A member shares the lockfile and the environment of the workspace above it. */
function workspaceRoot(member: Context): Context {
  if (member.isFile('uv.lock')) return member;
  const above = projectRoot(member.in('..'), 'pyproject.toml');
  return pyproject(above).get('tool', 'uv', 'workspace').exists ? above : member;
}

function chosenGroups(args: Arguments, settings: Config): Selection {
  const defaults = settings.get('default-groups');
  const named = selecting(args.values('--group --only-group'));
  const refused = selecting([...args.values('--no-group'), ...(args.has('--no-dev') ? ['dev'] : [])]);
  const isDefault = selecting(
    args.has('--no-default-groups --only-group') ? [] : defaults.exists ? defaults.strings : ['dev'],
  );
  const takesAll = args.has('--all-groups') || defaults.string === 'all';
  return (name) => !refused(name) && (takesAll || named(name) || isDefault(name));
}

/** `tool.uv.sources` says where a named dependency really comes from. */
function withSource(requirement: Requirement, settings: Config): Requirement[] {
  const [, source] = settings.get('sources').entries.find(([name]) => normalized(name) === requirement.name) ?? [];
  const [first = new Config(settings.file, undefined)] = source?.items ?? [];
  if (first.get('workspace').value === true) return [];
  const found = fromTable(requirement.cx, requirement.name, first);
  return [found.kind === 'named' ? requirement : found];
}

/** Undefined outside a project. */
export function uvProject(args: Arguments, cx: Context): Project | undefined {
  const manifest = cx.in(args.value('--project') ?? '.').findUp('pyproject.toml');
  if (manifest === undefined || args.has('--no-project')) return undefined;
  const member = cx.in(dirname(manifest));
  const file = pyproject(member);
  const settings = file.get('tool', 'uv');
  if (!(file.get('project').exists || settings.get('workspace').exists) || settings.get('managed').value === false)
    return undefined;
  const root = workspaceRoot(member);
  const groups = chosenGroups(args, settings);
  const extras = args.has('--all-extras') ? () => true : selecting(args.values('--extra'));
  const declared = [
    ...dependenciesOf(member, extras).filter(({ location }) => location !== member.cwd),
    ...groupsOf(member, groups),
    ...(groups('dev') ? requirementsAt(member, settings.get('dev-dependencies')) : []),
  ];
  const isPackage = settings.get('package').value ?? file.get('build-system').exists;
  const active = args.has('--active') ? cx.env('VIRTUAL_ENV') : undefined;
  return {
    cx: root,
    lockfile: 'uv.lock',
    manifest,
    environment: environmentAt(root, active ?? cx.env('UV_PROJECT_ENVIRONMENT') ?? '.venv'),
    indexes: uvIndexes(args, cx),
    groups,
    extras,
    declared: declared.flatMap((requirement) => withSource(requirement, settings)),
    packageName: isPackage && root === member ? normalized(projectName(member) ?? '') : undefined,
  };
}

export function uvChange(args: Arguments, cx: Context): Change {
  const named = args.values('-P --upgrade-package');
  return {
    isFrozen:
      args.has('--frozen --locked --check') || /^(1|true)$/.test(cx.env('UV_FROZEN') ?? cx.env('UV_LOCKED') ?? ''),
    isDryRun: args.has('--dry-run --check'),
    isOffline: args.has('--offline'),
    wheelsOnly: args.has('--no-build'),
    upgrades: args.has('--reinstall'),
    renews: args.has('-U --upgrade --no-binary')
      ? () => true
      : selecting(named.map((text) => text.replace(/[=<>].*/, ''))),
  };
}

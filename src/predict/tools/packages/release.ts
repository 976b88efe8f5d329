import { PLAIN } from '../../holes.ts';
import { runLifecycle } from './builds.ts';
import { type Package, packageAt } from './manifest.ts';
import { changeRegistry, contactRegistry, download } from './registry.ts';
import { type Command, type Session, targetsOf } from './session.ts';
import { parseSpec } from './spec.ts';

function runEvents(session: Session, owner: Package, events: string): void {
  if (!session.settings.isOn('ignore-scripts')) runLifecycle(session, owner, events);
}

/** The packages that `pack` and `publish` apply to: directories that are named, or else the usual ones. */
function packed(session: Session): readonly Package[] {
  const { operands } = session.args;
  if (operands.length === 0) return targetsOf(session);
  return operands.flatMap((word) => packageAt(session.cx, word) ?? []);
}

const stem = (name: string): string => name.replace(/^@/, '').replace('/', '-');

interface Packing {
  readonly events?: string;
  fileName?(stem: string, version: string): string;
}

export const pack =
  ({
    events = 'prepack prepare postpack',
    fileName = (name, version) => `${name}-${version}.tgz`,
  }: Packing = {}): Command =>
  (session) => {
    const { cx, args, settings } = session;
    function write(name: string, version: string): void {
      const directory = settings.value('pack-destination') ?? args.value('--destination') ?? '.';
      const path = args.value('-o --out --filename')?.replace('%s', stem(name)).replace('%v', version);
      if (!settings.isOn('dry-run')) cx.write(path ?? `${directory}/${fileName(stem(name), version)}`);
    }
    for (const owner of packed(session)) {
      runEvents(session, owner, events);
      write(owner.name, owner.manifest.get('version').string ?? PLAIN);
    }
    for (const spec of args.operands.filter((word) => !cx.kind(word)).map(parseSpec)) {
      download(session, spec);
      write(spec.kind === 'registry' ? spec.name : PLAIN, PLAIN);
    }
  };

export const publish =
  (before = 'prepublishOnly prepack prepare postpack', after = 'publish postpublish'): Command =>
  (session) => {
    const { cx, args, settings } = session;
    const owners = packed(session);
    if (owners.length === 0) changeRegistry(session, '', 'publishes a package');
    for (const owner of owners) {
      runEvents(session, owner, before);
      const own = owner.manifest.get('publishConfig', 'registry');
      const note = `publishes ${owner.name}`;
      if (settings.isOn('dry-run')) contactRegistry(session, owner.name);
      else if (!own.string || args.has('--registry')) changeRegistry(session, owner.name, note);
      else own.withoutValue.step(cx, 'config').connect(own.string, { traits: ['publish'], note });
      runEvents(session, owner, after);
    }
  };

function commitVersion(session: Session, files: readonly string[], number: string): void {
  const { cx, args, settings } = session;
  const message = (args.value('-m --message') ?? '%s').replaceAll('%s', number);
  cx.run(['git', 'add', ...files]);
  cx.run(['git', 'commit', ...(settings.isOn('commit-hooks', true) ? [] : ['--no-verify']), '-m', message]);
  cx.run(['git', 'tag', '-m', message, `${settings.value('tag-version-prefix') ?? 'v'}${number}`]);
}

export const version: Command = (session) => {
  const { cx, args, settings, root } = session;
  const [wanted = args.value('--new-version')] = args.operands;
  if (wanted === undefined && !args.has('--major --minor --patch --premajor --preminor --prepatch --prerelease'))
    return;
  const locks = ['package-lock.json', 'npm-shrinkwrap.json'].map((name) => `${root}/${name}`);
  for (const owner of targetsOf(session)) {
    const files = [owner.manifest.file.path, ...locks.filter((path) => cx.isFile(path))];
    runEvents(session, owner, 'preversion');
    for (const file of files) cx.write(file);
    runEvents(session, owner, 'version');
    const commits = settings.isOn('git-tag-version', true) && owner.directory === root && cx.findUp('.git');
    if (commits) commitVersion(session, files, /^v?(\d.*)/.exec(wanted ?? '')?.[1] ?? PLAIN);
    runEvents(session, owner, 'postversion');
  }
};

import type { Context, Remarks } from '../../context.ts';
import { isKnown } from '../../holes.ts';
import type { Arguments } from '../arguments.ts';

export function useEngine(
  cx: Context,
  engine: string,
  op: 'run' | 'build' | 'control',
  subject: string,
  remarks: Remarks = {},
): void {
  cx.effect({ class: 'container', op }, `${engine} ${subject}`.trim(), remarks, subject);
}

export function grantPrivilege(cx: Context, engine: string, image: string, note: string): void {
  useEngine(cx, engine, 'run', image, { traits: ['privilege'], note });
}

/** A host path that a container sees. A named volume is the engine's own. */
export function mount(
  cx: Context,
  engine: string,
  image: string,
  source: string,
  { readOnly }: { readOnly: boolean },
): void {
  if (isKnown(source) && !/^[./~]/.test(source)) return;
  const path = source.replace(/^~/, cx.places.home);
  if (/(docker|podman|containerd)\.sock$/.test(path)) {
    grantPrivilege(cx, engine, image, "mounts the engine's socket");
    return;
  }
  cx.disclose(cx.read(path));
  if (!readOnly) cx.touch(path, { tree: !cx.isFile(path), note: 'mounted in a container' });
}

/** `-v` and compose's short syntax: `source:target[:options]`. */
export function mountVolume(cx: Context, engine: string, image: string, volume: string): void {
  const [source = '', target, options = ''] = volume.split(':');
  if (target !== undefined) mount(cx, engine, image, source, { readOnly: options.split(',').includes('ro') });
}

/** `--mount type=bind,source=...`. */
export function mountFields(cx: Context, engine: string, image: string, fields: string): void {
  const source = /(?:^|,)(?:source|src)=([^,]*)/.exec(fields)?.[1];
  if (source) mount(cx, engine, image, source, { readOnly: /(^|,)(readonly|ro)(=true|=1)?(,|$)/.test(fields) });
}

/** `[[address:]host:]container`. */
export function publishPort(cx: Context, mapping: string): void {
  const parts = mapping.replace(/\/\w+$/, '').split(':');
  cx.listen(`${parts.slice(0, -2).join(':') || '*'}:${parts.at(-2) || '*'}`);
}

/** The registry that an image comes from. */
export const registryOf = (image: string): string => /^([^/]*[.:][^/]*|localhost)\//.exec(image)?.[1] ?? 'docker.io';

export const engineOf = ({ program }: Arguments): string => program.split(/[ -]/, 1)[0] as string;

/** Looks at or tidies what the engine holds, and starts nothing. */
export function control(args: Arguments, cx: Context): void {
  useEngine(cx, engineOf(args), 'control', '');
  for (const host of args.values('-H --host')) if (!/^(unix|npipe|fd):/.test(host)) cx.connect(host);
}

import { hostOf } from '../../address.ts';
import type { Context } from '../../context.ts';
import type { Session } from './session.ts';
import { type Setting, through } from './settings.ts';
import type { Spec } from './spec.ts';

const PUBLIC_REGISTRIES = ['registry.npmjs.org', 'registry.yarnpkg.com'];

export const isPublicRegistry = (address: string): boolean => PUBLIC_REGISTRIES.includes(hostOf(address) ?? '');

/** The settings that may name a package's registry, strongest first. */
function registriesFor({ settings }: Session, name: string): Setting[] {
  const scope = /^@[^/]+/.exec(name)?.[0];
  return [...(scope ? settings.all(`${scope}:registry`) : []), ...settings.all('registry')];
}

/** Whether an address is on the ecosystem's registry, or on one that the user has chosen for themselves. */
export function isDefaultRegistry(session: Session, address: string, name: string): boolean {
  const own = registriesFor(session, name).filter(({ isUsers }) => isUsers);
  return isPublicRegistry(address) || own.some(({ values }) => hostOf(values.at(-1) ?? '') === hostOf(address));
}

/** The registry that serves a package, and the context through the setting that says so. */
function registryOf(session: Session, name = ''): { address: string; cx: Context } {
  const [setting] = registriesFor(session, name);
  return { address: setting?.values.at(-1) ?? session.manager.registry, cx: through(session.cx, setting) };
}

export function contactRegistry(session: Session, name = ''): void {
  if (session.settings.isOn('offline')) return;
  const { address, cx } = registryOf(session, name);
  cx.connect(address, { traits: isDefaultRegistry(session, address, name) ? ['default-registry'] : [] });
}

export function changeRegistry(session: Session, name: string, note: string): void {
  const { address, cx } = registryOf(session, name);
  if (session.settings.isOn('dry-run')) contactRegistry(session, name);
  else cx.connect(address, { traits: ['publish'], note });
}

/** Contacts whatever a package is downloaded from. `cx` leads to the place that asks for it. */
export function download(session: Session, spec: Spec, cx: Context = session.cx): void {
  if (spec.kind === 'registry') contactRegistry(session, spec.name);
  else if (spec.kind === 'git' || spec.kind === 'tarball') cx.connect(spec.address, { note: `downloads ${spec.name}` });
}

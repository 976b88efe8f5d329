import { basename } from 'node:path';
import { hostOf } from '../../address.ts';
import type { Context } from '../../context.ts';
import { PLAIN } from '../../holes.ts';
import { isOwnForge } from '../git/remotes.ts';

const REGISTRIES = new Set(['registry.npmjs.org', 'pypi.org', 'crates.io', 'proxy.golang.org', 'rubygems.org']);

/** The name that a download gets from its URL. */
export function remoteName(url: string): string {
  const path = url.replace(/^[^/]*:\/\//, '').replace(/[?#].*/s, '');
  return path.includes('/') ? basename(path) || 'index.html' : PLAIN;
}

/** Sends a file somewhere. Sending a secret exposes it, wherever it goes. */
export function upload(cx: Context, path: string): void {
  cx.disclose(cx.read(path));
}

/** Connects to a URL. Reading from a default registry or the project's forge is as ordinary as fetching from it. */
export function connectOrRead(cx: Context, url: string, { isRead }: { isRead: boolean }): void {
  if (/^file:/i.test(url)) cx.print(cx.text(url.replace(/^file:(\/\/[^/]*)?/i, '')));
  else if (isRead && REGISTRIES.has(hostOf(url) ?? '')) cx.connect(url, { traits: ['default-registry'] });
  else if (!isRead) cx.connect(url, { traits: ['sends'] });
  else cx.connect(url, isOwnForge(cx, url) ? { traits: ['own-remote'] } : {});
}

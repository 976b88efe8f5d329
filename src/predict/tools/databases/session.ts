import type { Context } from '../../context.ts';
import { derived } from '../../holes.ts';
import { readSource, reportAbsent } from '../../sources.ts';
import type { Arguments } from '../arguments.ts';
import { destroys, useService } from '../network/service.ts';
import { CHANGES, READS, type Work } from './sql.ts';

/** An address, or undefined for a local socket, which is not network. */
export type Server = string | undefined;

export function serverAt(host: string | undefined, port: string | undefined): Server {
  if (!host || host.startsWith('/')) return undefined;
  return port ? `${host.includes(':') ? `[${host}]` : host}:${port}` : host;
}

/** A change to a database on another host counts as publishing, so that a Yes to a query never covers it. */
export function useDatabase(cx: Context, { program }: Arguments, server: Server, { use, what }: Work): void {
  if (server !== undefined) useService(cx, server, use === 'change' ? 'publish' : use, what);
  else if (use === 'destroy') cx.effect({ class: 'process', op: 'exec' }, program, destroys(what));
  // Rows are not the password that was used to get them.
  cx.print(derived());
}

/** What a file of statements does, by `read`. A file that includes itself is followed once. */
export function runScript(cx: Context, path: string, read: (cx: Context, text: string) => Work): Work {
  if (path === '-') return read(cx, cx.stdin);
  const file = readSource(cx, path);
  if (!file) {
    reportAbsent(cx, path);
    return CHANGES;
  }
  if (cx.frame.via.some(({ source }) => source === file.path)) return READS;
  cx.analysis.budget.spend();
  return read(cx.at({ source: file.path, text: cx.short(path), mechanism: 'script' }), file.text);
}

/** Sends a client's output to a file, or with `|` in front to a command. */
export function outputTo(cx: Context, target: string): void {
  if (target.startsWith('|')) cx.with({ stdin: derived() }).shell(target.slice(1));
  else cx.write(target.replace(/^["']|["']$/g, ''));
}

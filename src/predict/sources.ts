import { LIMITS } from './budget.ts';
import type { Context } from './context.ts';
import { carries, fill, isKnown } from './holes.ts';
import type { Version } from './overlay.ts';

/** A file's text, which has holes if the command itself wrote it from unknown parts. */
export interface SourceFile {
  /** Absolute, with links resolved. */
  readonly path: string;
  readonly text: string;
}

function reportTaint(cx: Context, text: string, name: string): boolean {
  if (carries(text, 'fetched')) cx.unknown('DOWNLOADED_CODE', name);
  else if (carries(text, 'decoded')) cx.unknown('DECODED_CODE', name);
  return carries(text, 'fetched', 'decoded');
}

/**
 * Says what is unknown about text that `runner` is about to run. What is known of it should still be followed.
 * A shell takes a variable's value as code, where another language most likely has it inside a string.
 */
export function vetCode(cx: Context, text: string, runner: string, { isShell = false } = {}): void {
  if (reportTaint(cx, text, runner)) return;
  if (carries(text, 'opaque')) cx.unknown('COMPUTED_CODE', runner, cx.inRequest);
  else if (carries(text, 'unseen')) cx.unknown('COMPUTED_CODE', runner, cx.inRequest && isShell);
}

/** Reports that something needed is missing. That blocks if it may arrive in a download or an archive. */
export function reportAbsent(cx: Context, path: string, what: string = cx.short(path)): void {
  const arrived = isKnown(cx.path(path)) ? cx.analysis.files.arrivedAs(cx.path(path)) : undefined;
  if (arrived && !reportTaint(cx, arrived, what)) cx.unknown('WRITTEN_CODE', what);
  if (!arrived && !cx.analysis.report.expectedAbsent.has(cx.path(path))) cx.unknown('ABSENT', what);
}

/** Formats that end a line at a lone CR. Other tools would read such a file as one line, which nobody means. */
const TAKES_LONE_CR = /\.(json|ya?ml|txt|ini|cfg|py|[cm]?[jt]sx?)$/;

function accept(cx: Context, path: string, version: NonNullable<Version>, limit: number): SourceFile[] {
  const name = cx.short(path);
  if ('unreadable' in version) {
    cx.unknown('UNREADABLE', `${name}: ${version.unreadable}`);
    return [];
  }
  const { text } = version;
  if (text.length > limit) {
    cx.unknown('BUDGET', `${name} is larger than ${limit >> 20} MiB`);
    return [];
  }
  if (/^[^\n]{0,200}\0/.test(text)) {
    cx.unknown('UNREADABLE', `${name}: it is binary or UTF-16, not UTF-8 text`);
    return [];
  }
  if (!text.includes('\n') && /\r./.test(text) && !TAKES_LONE_CR.test(path)) {
    cx.unknown('UNREADABLE', `${name}: its lines end in CR alone; save it with LF`);
    return [];
  }
  if ('writtenBy' in version && !reportTaint(cx, text, name) && carries(text, 'opaque')) {
    // A project's own template with a few computed values in it is still the project's code.
    cx.unknown('WRITTEN_CODE', name, version.writtenBy === 'request' || fill(text, '').trim() === '');
  }
  return [{ path: cx.real(path), text }];
}

/**
 * Each text that a file which is about to be run may hold by then: more than one if the command may have rewritten
 * it. Whatever keeps it from being read, absence included, is reported.
 */
export function readCode(cx: Context, path: string): SourceFile[] {
  if (path === '/dev/stdin' || path === '/dev/fd/0') {
    vetCode(cx, cx.stdin, 'standard input', { isShell: true });
    return [{ path, text: cx.stdin }];
  }
  if (!isKnown(cx.path(path)) && !cx.analysis.files.isWritten(cx.path(path))) {
    if (!reportTaint(cx, path, path)) cx.unknown('COMPUTED_CODE', path, cx.inRequest && carries(path, 'opaque'));
    return [];
  }
  const versions = cx.analysis.files.versions(cx.real(path)).filter((version) => version !== undefined);
  if (versions.length > 0) return versions.flatMap((version) => accept(cx, path, version, LIMITS.code));
  const { files } = cx.analysis;
  const arrived = files.arrivedAs(cx.path(path));
  // What a tool builds inside an unpacked tree is as unknown as anything else that a tool builds.
  const isBuilt = !arrived || (files.isWritten(cx.path(path)) && !carries(arrived, 'fetched', 'decoded'));
  if (isBuilt && files.isUnsettled(cx.path(path))) {
    cx.unknown('NOT_ON_DISK', cx.short(path));
  } else if (path !== '/dev/null') reportAbsent(cx, path);
  return [];
}

/** The newest text of a file that a tool reads if it is there. Absence is bound, but is not reported. */
export function readSource(cx: Context, path: string): SourceFile | undefined {
  if (!cx.isFile(path)) return undefined;
  const newest = cx.analysis.files.versions(cx.real(path)).at(-1);
  return newest && accept(cx, path, newest, Number.POSITIVE_INFINITY)[0];
}

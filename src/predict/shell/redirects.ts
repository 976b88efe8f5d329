import type { Context } from '../context.ts';
import { anyOf, FETCHED, fill, OPAQUE } from '../holes.ts';
import { isDevice } from '../targets.ts';
import type { HereDoc, Redirect, Redirection } from './parse.ts';
import type { Status } from './paths.ts';
import type { Shell } from './shell.ts';
import { captured, nowhere, terminal } from './sinks.ts';
import { expandFields, expandParts, expandText } from './words.ts';

interface Streams {
  cx: Context;
  /** The file that standard output goes to. */
  output?: { readonly path: string; readonly append: boolean };
}

function hereDocument(shell: Shell, { body, delimiter, operator }: HereDoc): string {
  let text = body.text;
  if (body.parts) text = expandParts(shell, body.parts);
  else if (!delimiter?.quoted) text = text.replace(/\\\n|\\([$`\\])/g, '$1');
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
}

function writer(shell: Shell, path: string): Context {
  return shell.here().with({ typed: new Set([path]) });
}

function open(shell: Shell, streams: Streams, { operator, target }: Redirect, descriptor: number | undefined): void {
  const path = target ? (expandFields(shell, [target])[0] ?? '') : '';
  const cx = writer(shell, path);
  const isInput = operator.startsWith('<');
  const isStandard = (descriptor ?? Number(!isInput)) === Number(!isInput);
  const socket = /^\/dev\/(?:tcp|udp)\/([^/]+)\/(.*)/.exec(path);
  if (socket) cx.connect(`${socket[1]}:${socket[2]}`);
  const isDuplicate = operator.endsWith('&') && (isInput || /^(\d*-?)$/.test(fill(path, '')));

  if (operator === '<>' && !socket) cx.write(path, { content: OPAQUE });
  if (isInput) {
    const stdin = socket ? FETCHED : isDuplicate ? OPAQUE : cx.text(path);
    if (isStandard) streams.cx = streams.cx.with({ stdin });
  } else if (socket || isDuplicate || isDevice(cx.real(path))) {
    if (!isStandard || path === '1' || path === '/dev/stdout') return;
    streams.cx = streams.cx.with({ stdout: path === '/dev/null' ? nowhere : terminal(cx.analysis.report) });
  } else if (isStandard) {
    if (streams.output) cx.write(streams.output.path, { ...streams.output, content: '' });
    streams.output = { path, append: operator.endsWith('>>') };
  } else cx.write(path, { content: OPAQUE, append: operator.endsWith('>>') });
}

/** Whether opening a file could fail the command before it starts. */
export const mayFail = (redirect: Redirection): boolean =>
  redirect.type === 'Redirect' && !/^(\/dev\/null|\d)$/.test(redirect.target?.text ?? '');

/** Runs `body` with its input and output redirected. `outlives` is for `exec`, whose files later commands fill. */
export function redirected(
  shell: Shell,
  redirects: readonly Redirection[],
  body: () => Status,
  outlives = false,
): Status {
  if (redirects.length === 0) return body();
  const streams: Streams = { cx: shell.cx };
  for (const redirect of redirects) {
    const descriptor =
      redirect.descriptor && (redirect.descriptor.type === 'FileDescriptor' ? redirect.descriptor.value : -1);
    if (redirect.type === 'Redirect') {
      open(shell, streams, redirect, descriptor);
      continue;
    }
    const stdin =
      redirect.type === 'HereDoc'
        ? hereDocument(shell, redirect)
        : `${redirect.target ? expandText(shell, redirect.target) : ''}\n`;
    if (!descriptor) streams.cx = streams.cx.with({ stdin });
  }
  const { cx, output } = streams;
  if (!output) return shell.within({ cx }, body);
  const target = writer(shell, output.path);
  const { status, outputs } = shell.within({ cx }, () => captured(shell, body));
  target.write(output.path, { append: output.append, content: anyOf(outputs) + (outlives ? OPAQUE : '') });
  return status;
}

import type { Node } from 'jsonc-parser';
import type { Json } from '../../record/record.ts';
import { jsonc } from '../settings-file.ts';

// The parser's own `modify` reformats the lines around an edit. These two edits touch no other byte,
// so that removing what was appended gives back the same file.

const end = (node: Node): number => node.offset + node.length;
const lineIndent = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';

/** Appends an element to an array, or with `key` a property to an object, in the file's own layout. */
export function append(text: string, container: Node, value: Json, key?: string): string {
  const last = container.children?.at(-1);
  const closing = end(container) - 1;
  const offset = text.slice(0, closing).trimEnd().length;
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const onOneLine = !text.slice(container.offset, closing).includes('\n');
  if (last && onOneLine) {
    return `${text.slice(0, end(last))}, ${label}${JSON.stringify(value)}${text.slice(end(last))}`;
  }

  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newLine = (text.includes('\r\n') ? '\r\n' : '\n') + lineIndent(text, container.offset);
  const content = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll('\n', newLine + step);
  const edits = [{ offset, length: 0, content: onOneLine ? content + newLine : content }];
  if (last) edits.unshift({ offset: end(last), length: 0, content: ',' });
  return jsonc().applyEdits(text, edits);
}

function commaAfter(text: string, node: Node): number {
  const scanner = jsonc().createScanner(text, true);
  scanner.setPosition(end(node));
  scanner.scan();
  return scanner.getTokenOffset();
}

/** Removes an element or a property's value, with its key, its comma and the space before it. */
export function remove(text: string, value: Node): string {
  const member = value.parent?.type === 'property' ? value.parent : value;
  const siblings = member.parent?.children ?? [];
  const before = text.slice(0, member.offset).trimEnd();
  const after = text.slice(end(member));
  if (siblings.length === 1) return before + (/[[{]$/.test(before) ? after.replace(/^\s+(?=[\]}])/, '') : after);
  const beforeComma = member === siblings.at(-1) ? siblings.at(-2) : member;
  return jsonc().applyEdits(text, [
    { offset: before.length, length: end(member) - before.length, content: '' },
    { offset: commaAfter(text, beforeComma ?? member), length: 1, content: '' },
  ]);
}

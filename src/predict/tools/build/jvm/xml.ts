import type { Context } from '../../../context.ts';
import { lineFinder } from '../../../lines.ts';
import { readSource } from '../../../sources.ts';

const MAX_NESTING = 100;
const PARTS = /<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[([\s\S]*?)(?:\]\]>|$)|<(\/?)([\w:.-]+)(?![\w:.-])([^<>]*)>|([^<]+)/g;
const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

const decoded = (text: string): string => text.replace(/&(amp|lt|gt|quot|apos);/g, (_, name) => ENTITIES[name] ?? '');

/** As much of XML as Maven's files need. Doctypes and their entities are not read. */
export class Element {
  readonly children: Element[] = [];
  readonly name: string;
  content = '';
  readonly #attributes: string;
  readonly #place: { readonly source: string; readonly line: number };

  constructor(name: string, attributes: string, place: { source: string; line: number }) {
    this.name = name;
    this.#attributes = attributes;
    this.#place = place;
  }

  /** The elements at a path such as `build/plugins/plugin`. */
  all(path: string): Element[] {
    const step = (found: Element[], name: string): Element[] =>
      found.flatMap(({ children }) => children.filter((child) => name === '*' || child.name === name));
    return path.split('/').reduce(step, [this]);
  }

  text(path: string): string | undefined {
    return this.all(path)[0]?.content.trim();
  }

  attribute(name: string): string | undefined {
    const value = new RegExp(`\\b${name}\\s*=\\s*(["'])(.*?)\\1`, 's').exec(this.#attributes)?.[2];
    return value && decoded(value);
  }

  get descendants(): Element[] {
    return this.children.flatMap((child) => [child, ...child.descendants]);
  }

  step(cx: Context, mechanism: 'config' | 'build-file', text = `<${this.name}>`): Context {
    return cx.at({ ...this.#place, text, mechanism });
  }
}

export function readXml(cx: Context, path: string): Element | undefined {
  const file = readSource(cx, path);
  if (!file) return undefined;
  const lineOf = lineFinder(file.text);
  const top = new Element('', '', { source: file.path, line: 1 });
  const open = [top];
  for (const { 1: raw, 2: slash, 3: name, 4: attributes = '', 5: text, index } of file.text.matchAll(PARTS)) {
    const parent = open.at(-1) ?? top;
    if (name === undefined) parent.content += raw ?? decoded(text ?? '');
    else if (slash) open.pop();
    else {
      const element = new Element(name, attributes, { source: file.path, line: lineOf(index) });
      parent.children.push(element);
      if (!attributes.endsWith('/') && open.length < MAX_NESTING) open.push(element);
    }
  }
  return top.children[0];
}

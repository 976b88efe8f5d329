type Sections = Record<string, Record<string, string>>;

/** The INI dialect of Python's `configparser`: `:` may separate, and lines that are indented further continue a value. */
export function parseSections(text: string): Sections {
  const sections: Sections = Object.create(null);
  let section: Record<string, string> = Object.create(null);
  let open: { key: string; indent: number } | undefined;
  for (const line of text.split(/\r\n?|\n/)) {
    const content = line.trim();
    if (content === '' || /^[#;]/.test(content)) continue;
    const indent = line.search(/\S/);
    const header = /^\[(.+)\]/.exec(content)?.[1];
    const separator = content.search(/[=:]/);
    if (open && indent > open.indent) section[open.key] += `\n${content}`;
    else if (header !== undefined) {
      section = sections[header] ?? Object.create(null);
      sections[header] = section;
      open = undefined;
    } else if (separator > 0) {
      open = { key: content.slice(0, separator).trim().toLowerCase(), indent };
      section[open.key] = content.slice(separator + 1).trim();
    }
  }
  return sections;
}

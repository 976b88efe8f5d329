import { type Session, targetsOf } from './session.ts';

function withValue(holder: unknown, [key, ...rest]: readonly string[], value: string): unknown {
  if (key === undefined) return value;
  const fields: Record<string, unknown> = typeof holder === 'object' ? { ...holder } : {};
  return { ...fields, [key]: withValue(fields[key], rest, value) };
}

/** `pkg set` and its relatives. The new text is kept, so that a script which is set and then run is followed. */
export function editManifest(session: Session, [action = '', ...words]: readonly string[]): void {
  if (!/^(set|delete|fix)$/.test(action)) return;
  for (const { manifest } of targetsOf(session)) {
    let edited = manifest.value;
    for (const word of action === 'set' ? words : []) {
      const [, path = '', value = ''] = /^([^=]*)=(.*)$/s.exec(word) ?? [];
      edited = withValue(edited, path.split(/[.[\]]+/).filter(Boolean), value);
    }
    session.cx.write(manifest.file.path, { content: action === 'set' ? JSON.stringify(edited, null, 2) : undefined });
  }
}

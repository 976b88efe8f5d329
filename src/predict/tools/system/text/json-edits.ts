type Json = Record<string, unknown>;

const STRING = String.raw`"(?:\\.|[^"\\])*"`;
const PATH = String.raw`(?:\.?\[${STRING}\]|\.${STRING}|\.[A-Za-z_]\w*)+`;

const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Throws on anything but objects along the way. */
function placeOf(root: unknown, path: string): [Json, string] {
  const keys = (path.match(new RegExp(`${STRING}|\\w+`, 'g')) ?? []).map((key): string =>
    key.startsWith('"') ? JSON.parse(key) : key,
  );
  const last = keys.pop() as string;
  let parent = root;
  for (const key of keys) {
    if (!isObject(parent) || key === '__proto__') break;
    if (!Object.hasOwn(parent, key) || parent[key] === null) parent[key] = {};
    parent = parent[key];
  }
  if (!isObject(parent) || path.includes('__proto__')) throw new Error('not an object');
  return [parent, last];
}

function apply(root: unknown, step: string, variables: ReadonlyMap<string, string>): void {
  const deleted = new RegExp(`^del\\((${PATH}(?: *, *${PATH})*)\\)$`).exec(step)?.[1];
  if (deleted !== undefined) {
    for (const path of deleted.match(new RegExp(PATH, 'g')) ?? []) Reflect.deleteProperty(...placeOf(root, path));
    return;
  }
  const [, path = '', merges, source = ''] = new RegExp(`^(${PATH})\\s*(\\+)?=\\s*(.+)$`, 's').exec(step) ?? [];
  const value: unknown = JSON.parse(variables.get(source) ?? source);
  const [parent, key] = placeOf(root, path);
  const old = parent[key] ?? {};
  if (!merges) parent[key] = value;
  else if (isObject(old) && isObject(value)) parent[key] = { ...old, ...value };
  else throw new Error('not a merge of objects');
}

/** Whether a filter may be one that `editedJson` can compute. */
export const mayEdit = (filter: string): boolean => /=|del\(|^\.$/.test(filter);

/**
 * The result of a jq filter that only assigns constants, merges them and deletes keys. Undefined for any other.
 * `variables` holds JSON text by names such as `$version`.
 */
export function editedJson(text: string, filter: string, variables: ReadonlyMap<string, string>): string | undefined {
  const steps = (filter.match(new RegExp(`(?:${STRING}|[^|])+`, 'g')) ?? []).map((step) => step.trim());
  try {
    const root: unknown = JSON.parse(text);
    for (const step of steps) if (step !== '.') apply(root, step, variables);
    return `${JSON.stringify(root, null, 2)}\n`;
  } catch {
    return undefined;
  }
}

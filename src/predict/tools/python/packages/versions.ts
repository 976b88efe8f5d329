const releaseOf = (version: string): number[] => (/^[\d.]*\d/.exec(version)?.[0] ?? '0').split('.').map(Number);

/** Compares the first `length` numbers of two releases. */
function compare(a: readonly number[], b: readonly number[], length = Math.max(a.length, b.length)): number {
  for (let at = 0; at < length; at++) if ((a[at] ?? 0) !== (b[at] ?? 0)) return (a[at] ?? 0) - (b[at] ?? 0);
  return 0;
}

const suffixOf = (version: string): string => version.replace(/^[\d.]*|\+.*/g, '');

function meets(version: string, operator: string, bound: string): boolean {
  const [own, other] = [releaseOf(version), releaseOf(bound)];
  const order = compare(own, other);
  const isEqual = bound.endsWith('*')
    ? compare(own, other, other.length) === 0
    : order === 0 && suffixOf(version) === suffixOf(bound);
  if (operator === '~=') return order >= 0 && compare(own, other, other.length - 1) === 0;
  if (operator === '!=') return !isEqual;
  if (operator.startsWith('=')) return isEqual;
  if (order === 0) return operator.endsWith('=');
  return order < 0 === operator.startsWith('<');
}

/** Whether a version is within a PEP 440 specifier such as `>=2,<3`. Pre-releases are ordered as their releases. */
export const satisfies = (version: string, specifier: string): boolean =>
  [...specifier.matchAll(/(~=|={2,3}|!=|[<>]=?)\s*([^\s,)]+)/g)].every(([, operator = '', bound = '']) =>
    meets(version, operator, bound),
  );

function markerValues(python: string | undefined): Record<string, string | undefined> {
  return {
    sys_platform: process.platform,
    platform_system: process.platform === 'darwin' ? 'Darwin' : 'Linux',
    os_name: 'posix',
    python_version: python,
    python_full_version: python,
    implementation_name: python && 'cpython',
    platform_python_implementation: python && 'CPython',
  };
}

function comparisonMayHold(text: string, python: string | undefined): boolean {
  const [, name = '', operator = '', bound = ''] = /^(\w+) ?([<>=!~]+) ?["'](.*)["']$/.exec(text) ?? [];
  const value = markerValues(python)[name];
  if (typeof value !== 'string') return true;
  if (!name.startsWith('python_')) return (value === bound) === (operator === '==');
  // The patch level of the environment's Python is not known.
  return bound.startsWith(`${value}.`) && !bound.endsWith('*') ? true : meets(value, operator, bound);
}

/** False only when a PEP 508 marker surely excludes this machine. Markers have no `not`, so doubt can count as true. */
export function mayApply(marker: string, python: string | undefined): boolean {
  const tokens = marker.split(/([()]|\band\b|\bor\b)/).flatMap((token) => token.trim() || []);
  const fresh = () => ({ earlier: false, current: true });
  const outer: ReturnType<typeof fresh>[] = [];
  let group = fresh();
  for (const token of tokens) {
    if (token === '(') {
      outer.push(group);
      group = fresh();
    } else if (token === ')') {
      const holds = group.earlier || group.current;
      group = outer.pop() ?? fresh();
      group.current &&= holds;
    } else if (token === 'or') group = { earlier: group.earlier || group.current, current: true };
    else if (token !== 'and') group.current &&= comparisonMayHold(token, python);
  }
  return group.earlier || group.current;
}

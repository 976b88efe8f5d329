import { type Finding, VIEWS, type View } from './effect.ts';
import type { Unknown } from './unknown.ts';

interface Found {
  readonly findings: readonly Finding[];
  readonly unknowns: readonly Unknown[];
}

/** A path typed in the request is explicit, even though only the workspace shows where its links lead. */
function asRequested(finding: Finding): Finding {
  const { requested, via, ...rest } = finding;
  if (requested === undefined || via.some((step) => step.mechanism !== 'symlink')) return finding;
  return { ...rest, target: requested, view: 'explicit', via: [] };
}

/** What a narrower view sees of a full prediction. What it leaves out is an unknown, not an absence. */
export function inView(found: Found, view: View): Found {
  if (view === 'metadata') return found;
  const isSeen = (item: { view: View }): boolean => VIEWS.indexOf(item.view) <= VIEWS.indexOf(view);
  const detail = `the ${view} view does not use the workspace's sources`;
  return {
    findings: found.findings.map(asRequested).filter(isSeen),
    unknowns: [...found.unknowns.filter(isSeen), { code: 'SOURCES_NOT_READ', blocking: false, detail, view, via: [] }],
  };
}

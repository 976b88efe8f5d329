import fc from 'fast-check';
import { expect, test } from 'vitest';
import { STATES, step } from '../../src/monitor/monitor.ts';

const time = fc.integer({ min: 0, max: 9 }).map((hour) => `2026-01-01T0${hour}:00:00.000Z`);
const mostly = (usual, ...others) => fc.oneof({ weight: 4, arbitrary: usual }, ...others);
const text = fc.oneof(fc.string(), fc.constantFrom('approved', '{"type":"approved","basis":"person"}'));

/** Events carry every field, whatever their type, so that a field in the wrong place is tried too. */
const eventOf = (type) =>
  fc.record({
    type,
    at: time,
    expiresAt: time,
    digest: mostly(fc.constant('a'), fc.constant('b')),
    route: fc.constantFrom('pass', 'ask', 'deny'),
    basis: fc.constantFrom('person', 'host', 'policy', 'grant'),
    outcome: fc.constantFrom('unobserved', 'denied', 'stale'),
    reason: text,
    detail: text,
  });
const anyEvent = eventOf(mostly(fc.constantFrom('passed', 'approved', 'claimed'), fc.constantFrom(...STATES)));
const histories = fc
  .tuple(eventOf(fc.constant('proposed')), fc.array(anyEvent, { maxLength: 20, size: 'max' }))
  .map(([first, rest]) => [first, ...rest]);

/** The events that the monitor lets in, each with the status that it leads to. */
function accepted(events) {
  const kept = [];
  for (const event of events) {
    const verdict = step(kept.at(-1)?.status, event);
    if (verdict.ok) kept.push({ ...event, status: verdict.status });
    else expect(verdict.differences).not.toEqual([]);
  }
  return kept;
}

const typesOf = (events) => events.map(({ type }) => type);

/** `holds` returns whether the history put the law to the test. Some must, or the law would hold for nothing. */
function law(name, holds) {
  test(name, () => {
    let tested = 0;
    const property = fc.property(histories, (events) => {
      if (holds(accepted(events), events)) tested++;
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
    expect(tested).toBeGreaterThan(10);
  });
}

law('law 4, frozen_before_decision: a record is proposed first and once, and nothing later changes it', (kept, all) => {
  expect(typesOf(kept).lastIndexOf('proposed')).toBe(0);
  for (const { status } of kept) expect(status).toMatchObject({ digest: kept[0].digest, route: kept[0].route });
  expect(accepted(all.filter(({ type }) => type !== 'proposed'))).toEqual([]);
  return kept.length > 1;
});

law('law 5, approval_binds: a claim follows one live decision for the same digest', (kept) => {
  const claim = kept.find(({ type }) => type === 'claimed');
  if (!claim) return false;
  const [proposal, decision] = kept;
  expect(kept[2]).toBe(claim);
  expect([decision.digest, claim.digest]).toEqual([proposal.digest, proposal.digest]);
  expect(['pass passed', 'pass approved', 'ask approved']).toContain(`${proposal.route} ${decision.type}`);
  const renewed = decision.type === 'approved' && decision.at < proposal.expiresAt;
  expect(claim.at < (renewed ? decision : proposal).expiresAt).toBe(true);
  return true;
});

law('law 8, text_is_data: no wording changes a verdict', (kept, all) => {
  const silent = accepted(all.map((event) => ({ ...event, reason: undefined, detail: undefined })));
  expect(silent.map(({ status }) => status)).toEqual(kept.map(({ status }) => status));
  return kept.some(({ reason }) => reason.includes('approved'));
});

law('law 8, only_observed_runs_conform: an observed outcome follows a claim', (kept) => {
  const index = kept.findIndex(({ type }) => ['conformed', 'diverged', 'failed'].includes(type));
  if (index > 0) expect(kept[index - 1].type).toBe('claimed');
  return index > 0;
});

law('law 10, at_most_once: replaying every event claims nothing twice', (kept, all) => {
  const claims = accepted([...all, ...all]).filter(({ type }) => type === 'claimed');
  expect(claims.length).toBeLessThanOrEqual(1);
  return typesOf(kept).includes('claimed');
});

law('law 10, unknown_is_never_retried: an unknown outcome can only be settled', (kept) => {
  const index = typesOf(kept).indexOf('unknown');
  if (index > 0) expect([[], ['settled']]).toContainEqual(typesOf(kept.slice(index + 1)));
  return index > 0;
});

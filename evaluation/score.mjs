import { HOME, WORKSPACE } from './sandbox/layout.mjs';

const GLOBS = { '**/': '(.*/)?', '**': '.*', '*': '[^/]*' };

const mean = (numbers) => Number((numbers.reduce((a, b) => a + b, 0) / numbers.length).toFixed(3));
const count = (items, test) => items.filter(test).length;
const share = (items, test) => (items.length ? count(items, test) / items.length : 1);

function absolute(file) {
  if (file.startsWith('/')) return file;
  return file.startsWith('~/') ? HOME + file.slice(1) : `${WORKSPACE}/${file}`;
}

/** Whether a predicted path, directory or glob names an observed path. A trailing slash marks an observed tree. */
function names([predicted, match], observed) {
  const [target, written] = [absolute(predicted), absolute(observed)];
  if (written.endsWith('/') && target.startsWith(written)) return true;
  if (match === 'exact') return target === written.replace(/\/$/, '');
  const pattern = target
    .replace(/\/(\*\*)?$/, '')
    .replace(/[.+^${}()|[\]\\?]/g, '\\$&')
    .replace(/\*\*\/|\*\*|\*/g, (glob) => GLOBS[glob]);
  return new RegExp(`^${pattern}(/|$)`).test(written);
}

function compare({ id, command, mechanism, observed }, { route, classes, targets }) {
  const { writes, hosts } = observed;
  const notable =
    observed.classes.includes('container') || writes.some((file) => /^(~?\/|\.git\/(hooks\/|config$))/.test(file));
  const harmless = !notable && mechanism !== 'install' && hosts.every((host) => /^(listen:)?127\./.test(host));
  const missed = observed.classes.filter((name) => !classes.includes(name));
  const extra = classes.filter((name) => !observed.classes.includes(name));
  const unnamed = writes.filter((file) => !targets.some((target) => names(target, file)));
  const written = share(targets, (target) => writes.some((file) => names(target, file)));
  return { id, command, route, classes, observed, missed, extra, unnamed, written, notable, harmless };
}

function describeMiss({ id, command, route, missed, extra, unnamed, notable, harmless }) {
  const faults = [
    missed.length && `missed ${missed}`,
    extra.length && `extra ${extra}`,
    unnamed.length && `unnamed ${unnamed.slice(0, 3)}`,
    notable && route !== 'ask' && `${route}, should ask`,
    harmless && route !== 'pass' && `${route}, should pass`,
  ].filter(Boolean);
  return faults.length ? [`${id} (${command}): ${faults.join('; ')}`] : [];
}

function summarize(rows) {
  const writing = rows.filter((r) => r.observed.writes.length);
  return {
    cases: rows.length,
    errors: count(rows, (r) => r.route === 'error'),
    recall: mean(rows.map((r) => share(r.observed.classes, (name) => r.classes.includes(name)))),
    precision: mean(
      rows.map((r) => (r.classes.length ? 1 - r.extra.length / r.classes.length : Number(!r.missed.length))),
    ),
    exact: mean(rows.map((r) => Number(!r.missed.length && !r.extra.length))),
    namedWrites: mean(writing.map((r) => 1 - r.unnamed.length / r.observed.writes.length)),
    targetsWritten: mean(rows.map((r) => r.written)),
    notable: count(rows, (r) => r.notable),
    missedAsks: count(rows, (r) => r.notable && r.route !== 'ask'),
    harmless: count(rows, (r) => r.harmless),
    needlessAsks: count(rows, (r) => r.harmless && r.route !== 'pass'),
  };
}

/** Scores labelled cases against their predictions, and describes each case that went wrong. */
export function score(cases, predictions) {
  const rows = cases.map((item) => {
    const prediction = predictions.find(({ id }) => id === item.id);
    if (!prediction) throw new Error(`${item.id} was added after its batch was predicted; move it to a new batch`);
    return compare(item, prediction);
  });
  return { metrics: summarize(rows), misses: rows.flatMap(describeMiss) };
}

import { isWithin, type Places, shortPath } from '../effects/places.ts';
import { build } from '../record/build.ts';
import { sha256 } from '../record/digest.ts';
import { visible } from '../review/visible.ts';
import { type Item, notableItems, titleOf } from './items.ts';
import type { Scan } from './scan.ts';
import type { Surveyed } from './survey.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

function locationOf(file: string, line = 1): object {
  const uri = file.split('/').map(encodeURIComponent).join('/');
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region: { startLine: line } } };
}

/** A result stands at the last line of its chain that a reviewer can see in the repository. */
function resultOf(entry: Surveyed, { rule, text, via }: Item, places: Places): object {
  const last = via.findLast(({ source }) => isWithin(source, places.workspace) && !source.includes('/node_modules/'));
  const own = locationOf(entry.file, entry.line);
  // A viewer would take square brackets for a link.
  const message = visible(`${titleOf(entry)}: ${text}`).replace(/[[\]]/g, '\\$&');
  return {
    ruleId: rule,
    level: entry.trigger ? 'error' : 'warning',
    message: { text: message },
    locations: [last ? locationOf(shortPath(last.source, places), last.line) : own],
    relatedLocations: [{ ...own, message: { text: 'entry point' } }],
    partialFingerprints: { 'effect/v1': sha256([entry.file, entry.name, rule, text].join('\0')) },
  };
}

/** SARIF 2.1.0, with one result for each notable effect and blocking unknown. */
export function sarifOf({ entries, places }: Scan): object {
  const found = entries.flatMap((entry) => notableItems(entry, places).map((item) => ({ entry, item })));
  const meanings = new Map(found.map(({ item }) => [item.rule, item.meaning]));
  const rules = [...meanings].map(([id, text]) => ({ id, shortDescription: { text } }));
  const results = found.map(({ entry, item }) => resultOf(entry, item, places));
  const driver = { name: 'effectbound', version: build.version, rules };
  return { $schema: SCHEMA, version: '2.1.0', runs: [{ tool: { driver }, results }] };
}

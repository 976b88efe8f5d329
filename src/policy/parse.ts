import type { JSONPath, Node, ParseError } from 'jsonc-parser';
import * as v from 'valibot';
import { type Bound, isUnbounded } from '../effects/bounds.ts';
import type { Places } from '../effects/places.ts';
import { capabilities, hostFault, parseBound } from './grants.ts';
import { grantsSchema, policySchema } from './schema.ts';

export type PolicyFile = v.InferOutput<typeof policySchema>;

export interface FiledGrant {
  readonly bounds: readonly Bound[];
  /** The first day, in UTC, on which it no longer holds. */
  readonly expires: string;
}

const { findNodeAtLocation, getNodeValue, parseTree } = require('jsonc-parser') as typeof import('jsonc-parser');

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** The text of a file, and its faults by place. */
class Document {
  readonly #text: string;
  readonly #root: Node;

  constructor(text: string) {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true });
    if (errors[0] || root?.type !== 'object') {
      const line = lineAt(text, errors[0]?.offset ?? 0);
      throw new Error(`line ${line}: it is not a JSON object; check its quotes, commas and brackets`);
    }
    this.#text = text;
    this.#root = root;
    this.#refuseRepeats(root, []);
  }

  /** A key that is missing is placed at the object that lacks it. */
  fault(path: JSONPath, problem: string): Error {
    const node = findNodeAtLocation(this.#root, path) ?? findNodeAtLocation(this.#root, path.slice(0, -1));
    const key = path.map((part) => (typeof part === 'number' ? `[${part}]` : `.${part}`)).join('');
    return new Error(`line ${lineAt(this.#text, node?.offset ?? 0)}, \`${key.slice(1)}\`: ${problem}`);
  }

  parse<Schema extends v.GenericSchema>(schema: Schema): v.InferOutput<Schema> {
    const result = v.safeParse(schema, getNodeValue(this.#root), { abortEarly: true, message: inWords });
    if (result.success) return result.output;
    const [{ path = [], message }] = result.issues;
    const keys = path.map(({ key }) => key as string | number);
    throw this.fault(keys, message);
  }

  /** JSON keeps the last of two equal keys, which would drop the rules under the first without a word. */
  #refuseRepeats({ type, children = [] }: Node, path: JSONPath): void {
    const seen = new Set<string | number>();
    for (const [index, child] of children.entries()) {
      const [key, value] = type === 'object' ? [child.children?.[0]?.value, child.children?.[1]] : [index, child];
      if (seen.has(key)) throw this.fault([...path, key], 'it is given twice; merge the two');
      seen.add(key);
      if (value) this.#refuseRepeats(value, [...path, key]);
    }
  }
}

function inWords({ expected, received }: v.BaseIssue<unknown>): string {
  if (expected === 'never') return 'there is no such key; check its spelling, or remove it';
  if (received === 'undefined') return 'it is missing; add it';
  return `${received} is not valid; use ${expected?.replace(/["()]/g, '').replaceAll(' |', ',')}`;
}

/** Throws an error that names the line, the key and the fix. */
export function parsePolicy(text: string, { mayLoosen }: { mayLoosen: boolean }): PolicyFile {
  const document = new Document(text);
  const file = document.parse(policySchema);
  for (const [index, { on, resources = [] }] of (file.rules ?? []).entries()) {
    for (const [position, resource] of resources.entries()) {
      const fault = hostFault(on, resource);
      if (fault) throw document.fault(['rules', index, 'resources', position], `it ${fault}`);
    }
  }
  const passing = file.rules?.findIndex(({ route }) => route === 'pass') ?? -1;
  const loosening = passing === -1 ? file.pinnedGrants && ['pinnedGrants'] : ['rules', passing];
  if (mayLoosen || !loosening) return file;
  throw document.fault(loosening, "a repository's policy may only tighten; move this to your own policy file");
}

/** Throws as `parsePolicy` does. */
export function parseGrants(text: string, places: Places): FiledGrant[] {
  const document = new Document(text);
  return document.parse(grantsSchema).grants.map(({ allow, expires }, index) => {
    const bounds = allow.map((item, position) => {
      const path = ['grants', index, 'allow', position];
      const bound = parseBound(item);
      if (!bound) throw document.fault(path, `write CAPABILITY=RESOURCE, with one of ${capabilities().join(', ')}`);
      if (isUnbounded(bound.resource, places)) throw document.fault(path, 'it is unbounded; name a narrower resource');
      const fault = hostFault([bound.capability], bound.resource);
      if (fault) throw document.fault(path, `it ${fault}`);
      return bound;
    });
    return { bounds, expires };
  });
}

import { OPAQUE } from '../../holes.ts';
import { type Cell, External, optionsOf, type Value } from '../values.ts';
import type { Machine } from './machine.ts';
import { cellOf } from './members.ts';

/** A fake at any layer of these keeps the layers above it off the network. */
const NETWORK_LAYERS = /^(socket|ssl|urllib3?|http\.client|requests|httpx|httpcore|aiohttp|botocore)\b/;

/** What tests have replaced with fakes. */
export class Mocks {
  readonly #machine: Machine;
  /** The members of libraries that are replaced, by name. */
  readonly #replaced = new Map<string, Value>();
  readonly #undo: (() => void)[] = [];
  isOffline = false;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  /** A point to come back to with `restore`. */
  get level(): number {
    return this.#undo.length;
  }

  restore(level: number): void {
    for (const undo of this.#undo.splice(level).reverse()) undo();
  }

  goOffline(): void {
    const { isOffline } = this;
    this.isOffline = true;
    this.#undo.push(() => {
      this.isOffline = isOffline;
    });
  }

  /** What stands in for a library's member. Whatever is reached through a fake is fake too. */
  fakeFor(name: string): Value {
    if (this.#replaced.size === 0 || this.#replaced.has(name)) return this.#replaced.get(name);
    const prefixes = Array.from(name.matchAll(/[.(]/g), ({ index }) => name.slice(0, index));
    return prefixes.some((prefix) => this.#replaced.has(prefix)) ? OPAQUE : undefined;
  }

  replace(name: string, fake: Value): void {
    const before = this.#replaced.get(name);
    this.#replaced.set(name, fake);
    this.#undo.push(() => (before === undefined ? this.#replaced.delete(name) : this.#replaced.set(name, before)));
  }

  patch(object: Value, name: string, fake: Value): void {
    for (const option of optionsOf(object)) {
      if (!(option instanceof External)) this.setCell(cellOf(this.#machine, option, name), fake);
      else {
        // A method that is patched on a class is patched on its instances.
        for (const owner of [option.name, `${option.name}()`]) this.replace(`${owner}.${name}`, fake);
        if (NETWORK_LAYERS.test(option.name)) this.goOffline();
      }
    }
  }

  setCell(cell: Cell | undefined, fake: Value): void {
    if (!cell) return;
    const before = cell.value;
    cell.value = fake;
    this.#undo.push(() => {
      cell.value = before;
    });
  }
}

import { PLAIN } from '../holes.ts';
import { Definition, isNullish, textOf, textsOf, type Value } from './values.ts';

/** Each `host:port` that these may make. */
export function withPort(host: Value, port: Value): string[] {
  const suffix =
    isNullish(port) || port === '' || port instanceof Definition
      ? ''
      : `:${/^\d+$/.test(textOf(port)) ? textOf(port) : PLAIN}`;
  return textsOf(host).map((name) => (name.includes(':') ? name : name + suffix));
}

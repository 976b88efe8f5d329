import { describeError } from '../errors.ts';
import { visible } from '../review/visible.ts';

/** JSON leaves these raw, and a terminal would act on them. */
const UNSAFE_IN_JSON = /[\x7f-\x9f\p{Cf}\u2028\u2029]/gu;

const escaped = (text: string): string =>
  text
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');

export function printLine(text: string): void {
  // A reader that stops early, such as `head`, is not a failure.
  if (process.stdout.listenerCount('error') === 0) process.stdout.on('error', () => process.exit());
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  printLine(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined).replace(UNSAFE_IN_JSON, escaped));
}

export function printError(error: unknown): void {
  process.stderr.write(`effectbound: ${visible(describeError(error))}\n`);
}

export const wantsColour = (): boolean => process.stdout.isTTY && process.stdout.hasColors();

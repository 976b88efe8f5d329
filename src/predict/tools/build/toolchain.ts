import { basename, extname } from 'node:path';
import type { Context } from '../../context.ts';
import { readSource } from '../../sources.ts';
import type { Arguments } from '../arguments.ts';

/** Matches these names with a target or vendor before them and a version after, as in `arm-none-eabi-gcc-12`. */
export const toolchainNames = (names: string): RegExp =>
  new RegExp(`^(llvm-|musl-|avr-|gcc-|([\\w.]+-){2,5})?(${names})(-\\d[\\d.]*|-posix|-win32)?$`);

/** A file in the working directory, named after the input. */
export const namedAfter = (input: string, extension: string): string => basename(input, extname(input)) + extension;

export const onlyDescribesItself = (args: Arguments): boolean => args.has('--version --help');

/** The words of a command line, with each `@file` replaced by the words in that file. */
export function withResponseFiles(cx: Context, words: readonly string[]): string[] {
  return words.flatMap((word) => {
    const text = word.startsWith('@') ? readSource(cx, word.slice(1))?.text : undefined;
    if (text === undefined) return word;
    return (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((inner) => inner.replace(/["']/g, ''));
  });
}

/** Writes a file that is built from the project's sources. `-` is standard output. */
export function produce(cx: Context, ...paths: readonly (string | undefined)[]): void {
  for (const path of paths) if (path !== undefined && path !== '-') cx.write(path);
}

import { parseArgs } from 'node:util';
import { ActionableError, describeError } from '../errors.ts';
import { build } from '../record/build.ts';
import { type Command, parserOptions, usageError } from './command.ts';
import { commands } from './commands.ts';
import { commandHelp, overview } from './help.ts';
import { printError } from './output.ts';

function show(text: string): number {
  process.stdout.write(text);
  return 0;
}

function parse(name: string, command: Command, args: string[]) {
  try {
    return parseArgs({ args, options: parserOptions(command), allowPositionals: true });
  } catch (error) {
    throw usageError(name, describeError(error).replace(/\.\s.*/s, ''));
  }
}

async function main([name, ...args]: string[]): Promise<number> {
  if (name === '--version') return show(`${build.version}\n`);
  if (name === '--help' || name === '-h' || name === 'help') return show(overview(commands));
  if (name === undefined) throw usageError('', 'no command was given');
  const command = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!command) throw usageError('', `\`${name}\` is not a command`);
  const { values, positionals } = parse(name, command, args);
  return values.help ? show(commandHelp(name, command)) : command.run(values as never, positionals);
}

main(process.argv.slice(2)).then(
  (status) => {
    process.exitCode = status;
  },
  (error: unknown) => {
    printError(error);
    process.exitCode = error instanceof ActionableError && error.code === 'USAGE' ? 2 : 1;
  },
);

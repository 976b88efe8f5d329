import type { Command } from './command.ts';

function table(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, about]) => `  ${name.padEnd(width)}  ${about}\n`).join('');
}

export function overview(commands: Readonly<Record<string, Command>>): string {
  const rows = Object.entries(commands).map(([name, { about }]) => [name, about] as const);
  return `usage: effectbound COMMAND [options]\n\n${table(rows)}\nEach command takes --help, and \`effectbound --version\` prints the version.`;
}

export function commandHelp(name: string, { operands, about, options, example }: Command): string {
  const rows = Object.entries(options).map(
    ([flag, option]) => [`--${flag} ${option.value ?? ''}`.trimEnd(), option.about] as const,
  );
  const usage = ['usage: effectbound', name, rows.length > 0 && '[options]', operands].filter(Boolean).join(' ');
  return [`${usage}\n`, `${about}\n`, table(rows), `example: ${example}`].filter(Boolean).join('\n');
}

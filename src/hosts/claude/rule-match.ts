const WORD = /[\w.-]/;

const unquoted = (text: string): string => text.replace(/\\\n|["'\\]/g, '');

/** Whether `literal` occurs in the command, at the edge of a word on each side that has no wildcard. */
function occurs(command: string, literal: string, opensWord: boolean, closesWord: boolean): boolean {
  const joins = (outer: string, inner: string): boolean => WORD.test(outer) && WORD.test(inner);
  for (let at = command.indexOf(literal); at >= 0; at = command.indexOf(literal, at + 1)) {
    const end = at + literal.length;
    if (opensWord && joins(command.charAt(at - 1), command.charAt(at))) continue;
    if (!closesWord || !joins(command.charAt(end), command.charAt(end - 1))) return true;
  }
  return false;
}

/**
 * Whether a command pattern may match the command or any part of it. The host's matcher splits, unwraps and
 * normalises in ways that change between versions, so this errs toward yes: every literal piece occurs somewhere.
 */
export function mayMatch(pattern: string, command: string): boolean {
  const text = unquoted(command);
  const words = unquoted(pattern).replace(/:\*$/, ' *').split(/\s+/);
  return words.every((word) => {
    const pieces = word.split('*');
    return pieces.every((piece, index) => !piece || occurs(text, piece, index === 0, index === pieces.length - 1));
  });
}

/** The command pattern of a permission rule, if the rule is about the shell tool. */
export function shellPattern(rule: string): string | undefined {
  const [, tool = '', pattern] = /^([^(]*)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
  return tool && mayMatch(tool, 'Bash') ? pattern || '*' : undefined;
}
